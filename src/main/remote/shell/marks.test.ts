import fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatMark, type Mark, MarkReader } from './marks'

const TOKEN = '0123456789abcdef01234567'

function read(text: string): Mark | null {
  const reader = new MarkReader(TOKEN)
  reader.push(Buffer.from(text))
  return reader.next()
}

test('marks, and the bytes after the last, survive any noise and any chunking', () => {
  const nearMiss = fc.nat(TOKEN.length - 1).map((length) => Buffer.from(TOKEN.slice(0, length)))
  const noise = fc.array(fc.oneof(fc.uint8Array({ maxLength: 60, size: 'max' }), nearMiss))
  const mark = fc.record({
    word: fc.constantFrom('hello', 'received', 'failed'),
    text: fc.array(fc.constantFrom('12', 'größe', '日本', '🙂')).map((words) => words.join(' ')),
  })
  const steps = fc.array(fc.tuple(noise, mark), { minLength: 1 })
  const sizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 })
  const property = fc.property(steps, fc.uint8Array(), sizes, (steps, protocol, sizes) => {
    let unsent = Buffer.concat([
      ...steps.flatMap(([before, { word, text }]) => [
        ...before,
        Buffer.from(formatMark(TOKEN, word, text)),
      ]),
      protocol,
    ])
    const reader = new MarkReader(TOKEN)
    const found: Mark[] = []
    for (let turn = 0; found.length < steps.length; ) {
      const next = reader.next()
      if (next) {
        found.push(next)
        continue
      }
      if (unsent.length === 0) break
      const size = sizes[turn++ % sizes.length]
      reader.push(unsent.subarray(0, size))
      unsent = unsent.subarray(size)
    }
    expect(found).toEqual(steps.map(([, sent]) => sent))
    expect([...reader.rest(), ...unsent]).toEqual([...protocol])
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('endless noise is not kept, and an endless mark is cut', () => {
  const reader = new MarkReader(TOKEN)
  reader.push(Buffer.alloc(1_000_000, 'x'))
  expect(reader.next()).toBeNull()
  expect(reader.rest().length).toBeLessThan(100)
  expect(read(`${TOKEN} failed ${'x'.repeat(100_000)}`)?.text).toMatch(/^x{8000,8192}$/)
})

test("a mark's text is one line that cannot drive a terminal", () => {
  expect(read(formatMark(TOKEN, 'failed', 'one\r\ntwo\t\x1b[2J\u202ethree'))).toEqual({
    word: 'failed',
    text: 'one two [2Jthree',
  })
})
