import fc from 'fast-check'
import { expect, test } from 'vitest'
import { locate, promptOf } from './comments'

const commentOn = (lines, line, count = 1) => ({
  ...{ id: 'c', path: 'a.ts', side: 'new', line, text: 'Why?' },
  quote: lines.slice(line - 1, line - 1 + count),
  above: lines.slice(Math.max(0, line - 4), line - 1),
  below: lines.slice(line - 1 + count, line + 2 + count),
})

test('a comment follows its lines, whatever is added above and below', () => {
  const own = ['function one() {', '  return 1', '}', 'function two() {', '  return 1', '}']
  const added = fc.array(fc.constantFrom('', '}', '  return 1', 'other'))
  fc.assert(
    fc.property(added, added, fc.integer({ min: 1, max: 5 }), (above, below, line) => {
      expect(locate(commentOn(own, line, 2), [...above, ...own, ...below])).toBe(
        line + above.length,
      )
    }),
    { seed: 3 },
  )
})

test('a comment is outdated once its line has changed, though another reads the same', () => {
  const comment = commentOn(['if (a) {', '  go()', 'end of a'], 2)
  expect(locate(comment, ['if (a) {', '\t\tgo()\r', 'end of a'])).toBe(2)
  expect(locate(comment, ['if (a) {', '  stop()', 'end of a', 'x', 'y', 'z', '  go()'])).toBeNull()
})

test('comments make one prompt, in the order of the files, with no control character', () => {
  const placed = { ...commentOn(['red \x1b[31m', 'b'], 1, 2), at: 7, isOutdated: false }
  expect(promptOf([{ ...placed, path: 'b.ts', at: null, isOutdated: true }, placed])).toBe(
    'I reviewed the changes. Please address each of these comments.\n\n' +
      'a.ts, lines 7-8:\n> red  [31m\n> b\n\nWhy?\n\nb.ts, lines 1-2, since changed:\n> red  [31m\n> b\n\nWhy?',
  )
})
