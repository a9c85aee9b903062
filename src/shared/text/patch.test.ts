import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lineOn, parsePatch } from './patch'

const SIGNS = { insert: '+', delete: '-', normal: ' ' }

test('lines keep their text and numbers, even those that look like headers', () => {
  const line = fc.record({
    type: fc.constantFrom('insert', 'delete', 'normal'),
    content: fc.oneof(
      fc.string(),
      fc.constantFrom('-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git'),
    ),
  })
  fc.assert(
    fc.property(fc.array(line), fc.nat(), (lines, start) => {
      const body = lines.map(({ type, content }) => `${SIGNS[type]}${content}\n`).join('')
      const { hunks } = parsePatch(
        `diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +${start} @@\n${body}`,
      )
      expect(hunks).toMatchObject([{ oldLines: 2, newStart: start, newLines: 1, changes: lines }])
      const kept = lines.filter(({ type }) => type !== 'delete')
      const numbers = hunks[0].changes.flatMap((change) => lineOn('new', change) ?? [])
      expect(numbers).toEqual(kept.map((_, at) => start + at))
    }),
    { seed: 7 },
  )
})

test('a binary file has a note in place of lines', () => {
  const note = 'Binary files a/x and b/x differ'
  expect(parsePatch(`diff --git a/x b/x\nindex 1..2\n${note}\n`)).toEqual({
    notes: [note],
    hunks: [],
  })
})
