import fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinWords, splitCommands, splitWords } from './words'

test('whatever is typed after a program, the line starts with that program', () => {
  const rest = fc.string({ unit: fc.constantFrom(...'{}$()"\'\\;|&#*~ a:-', 'constructor') })
  const property = fc.property(rest, (text) => {
    expect(splitCommands(`wrapper ${text}`, {})[0][0]).toBe('wrapper')
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('words that are joined for copying split into the same words', () => {
  const word = fc.string({ minLength: 1, unit: fc.constantFrom(...'{}$`()"\'\\;|&#* aé=-') })
  const property = fc.property(fc.array(word, { minLength: 1 }), (words) => {
    expect(splitWords(joinWords(words))).toEqual(words)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
