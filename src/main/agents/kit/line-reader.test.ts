import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseLine } from './line-reader'

test('a whole line survives whatever was cut before it', () => {
  const line = fc
    .dictionary(fc.stringMatching(/^[a-z]+$/), fc.jsonValue())
    .map((value) => JSON.stringify(value))
  const property = fc.property(line, line, fc.nat(), (cut, whole, at) => {
    const { values } = parseLine(cut.slice(0, at % cut.length) + whole)
    expect(values).toEqual([JSON.parse(whole)])
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('any text gives objects or is marked as damaged', () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]":,\\/*#a1 \r\0\ufeff') })
  const property = fc.property(text, (line) => {
    const { values, isDamaged } = parseLine(line)
    for (const value of values) expect(value.constructor).toBe(Object)
    if (values.length === 0 && /^\s*[{["a1]/.test(line)) expect(isDamaged).toBe(true)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test.each(['// a note', '# a note', '{"a":1} // a note', '{"a":1,}'])(
  '%s is a damaged line',
  (line) => {
    expect(parseLine(line)).toEqual({ values: [], isDamaged: true })
  },
)
