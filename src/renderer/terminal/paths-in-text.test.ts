import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pathsIn } from './paths-in-text'

test.each([
  ['at run (src/app.ts:12:5)', 'src/app.ts', 12, 5],
  ['src/app.ts(12,5): error', 'src/app.ts', 12, 5],
  ['File "/srv/naïve.py", line 7, in main', '/srv/naïve.py', 7, undefined],
  ['Makefile:3: missing', 'Makefile', 3, undefined],
  ['C:\\work\\a.rs:9', 'C:\\work\\a.rs', 9, undefined],
  ['I changed ~/notes.md.', '~/notes.md', undefined, undefined],
])('%s', (text, path, line, column) => {
  expect(pathsIn(text)).toMatchObject([{ path, line, column, start: text.indexOf(path) }])
})

test.each(['plain words.', 'at 12:30:05', 'https://example.com/a.ts', '1.2.3'])(
  '%s has none',
  (text) => {
    expect(pathsIn(text)).toEqual([])
  },
)

test('in any text, the places found are in order, apart, and start with their paths', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aé1./\\:(), "~😀', '", line ', 'C:') })
  const property = fc.property(text, (line) => {
    let last = 0
    for (const { path, start, end } of pathsIn(line)) {
      expect(start).toBeGreaterThanOrEqual(last)
      expect(line.slice(start, end).startsWith(path)).toBe(true)
      last = end
    }
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
