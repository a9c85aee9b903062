import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePatch } from './patch'

const SIGNS = { added: '+', removed: '-', same: ' ' }

test('lines keep their text and numbers, even those that look like headers', () => {
  const line = fc.record({
    kind: fc.constantFrom('added', 'removed', 'same'),
    text: fc.oneof(fc.string(), fc.constantFrom('-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git')),
  })
  fc.assert(
    fc.property(fc.array(line), fc.nat(), (lines, start) => {
      const body = lines.map(({ kind, text }) => `${SIGNS[kind]}${text}\n`).join('')
      const read = parsePatch(`diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +${start} @@\n${body}`)
      expect(read).toMatchObject([{ kind: 'hunk' }, ...lines])
      const kept = lines.filter(({ kind }) => kind !== 'removed')
      expect(read.flatMap(({ after }) => after ?? [])).toEqual(kept.map((_, at) => start + at))
    }),
    { seed: 7 },
  )
})

test('a binary file has a note in place of lines', () => {
  const text = 'Binary files a/x and b/x differ'
  expect(parsePatch(`diff --git a/x b/x\nindex 1..2\n${text}\n`)).toEqual([{ kind: 'note', text }])
})
