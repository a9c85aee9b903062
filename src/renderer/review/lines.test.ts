import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lineOn, parsePatch } from '../../shared/text/patch'
import { blocksOf, quoteOf } from './lines'

const OLD = Array.from({ length: 60 }, (_, at) => `line ${at + 1}`)
const NEW = OLD.flatMap((line) =>
  line === 'line 10' ? ['ten', 'and more'] : line === 'line 40' ? [] : line,
)
const same = (from, to) =>
  OLD.slice(from - 1, to)
    .map((line) => ` ${line}\n`)
    .join('')
const { hunks } = parsePatch(
  `@@ -7,7 +7,8 @@\n${same(7, 9)}-line 10\n+ten\n+and more\n${same(11, 13)}` +
    `@@ -37,7 +38,6 @@\n${same(37, 39)}-line 40\n${same(41, 43)}`,
)

test('however much context is asked for, each line is shown once or counted, under its own numbers', () => {
  fc.assert(
    fc.property(fc.tuple(fc.nat(30), fc.nat(30), fc.nat(30)), (extra) => {
      const blocks = blocksOf(hunks, NEW, { ...extra })
      const shown = blocks.flatMap((block) => block.hunk?.changes ?? [])
      const hidden = blocks.reduce((sum, block) => sum + (block.hidden ?? 0), 0)
      for (const [side, lines] of [
        ['old', OLD],
        ['new', NEW],
      ]) {
        const own = shown.filter((change) => lineOn(side, change) !== null)
        expect(own.map(({ content }) => content)).toEqual(
          own.map((change) => lines[lineOn(side, change) - 1]),
        )
        expect(new Set(own.map(({ content }) => content)).size + hidden).toBe(lines.length)
      }
    }),
    { seed: 5 },
  )
})

test('a quote is of the new lines, unless only removed ones were chosen, and stops at a gap', () => {
  const all = hunks.flatMap(({ changes }) => changes)
  expect(quoteOf(all, all[5], all[3])).toMatchObject({
    side: 'new',
    line: 10,
    quote: ['ten', 'and more'],
    below: OLD.slice(10, 13),
  })
  expect(quoteOf(all, all[3], all[3])).toMatchObject({ side: 'old', line: 10, quote: ['line 10'] })
  expect(quoteOf(all, all[0], all[10])).toMatchObject({
    line: 38,
    quote: ['line 37', 'line 38'],
    above: [],
  })
})
