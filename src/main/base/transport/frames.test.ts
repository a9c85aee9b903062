import fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodeFrame, FrameDecoder, MAX_FRAME_BYTES } from './frames'

test('the bytes of a frame never change', () => {
  expect(encodeFrame({ type: 'input', data: Uint8Array.of(0, 255) }).toString('latin1')).toBe(
    '\0\0\0\x1c\0\0\0\x02{"type":"input","data":true}\0\xff',
  )
})

test('messages survive being cut anywhere', () => {
  const message = fc.record(
    { type: fc.string({ unit: 'grapheme' }), data: fc.uint8Array() },
    { requiredKeys: ['type'], noNullPrototype: true },
  )
  fc.assert(
    fc.property(
      fc.array(message),
      fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }),
      (messages, sizes) => {
        const bytes = Buffer.concat(messages.map(encodeFrame))
        const decoder = new FrameDecoder()
        const decoded = []
        for (let at = 0, turn = 0; at < bytes.length; turn++) {
          const end = at + sizes[turn % sizes.length]
          decoded.push(...decoder.push(bytes.subarray(at, end)))
          at = end
        }
        expect(decoded).toEqual(messages)
      },
    ),
    { seed: 1 },
  )
})

test('an oversized frame is refused from its header, and a malformed one when it ends', () => {
  const header = Buffer.alloc(8)
  header.writeUInt32BE(MAX_FRAME_BYTES, 4)
  expect(() => new FrameDecoder().push(header)).toThrow('over the limit')
  expect(() => new FrameDecoder().push(Buffer.from('\0\0\0\x04\0\0\0\0null'))).toThrow('no message')
})

test('a damaged stream gives messages or an error, and never a half-made one', () => {
  const clean = Buffer.concat(
    [{ type: 'a', data: Uint8Array.of(1) }, { type: 'b' }].map(encodeFrame),
  )
  const damage = fc.array(fc.tuple(fc.nat(clean.length - 1), fc.nat(255)), { maxLength: 4 })
  const property = fc.property(damage, (changes) => {
    const bytes = Buffer.from(clean)
    for (const [at, value] of changes) bytes[at] = value
    let messages: object[] = []
    try {
      messages = new FrameDecoder().push(bytes)
    } catch (error) {
      expect(String(error)).toMatch(/over the limit|no message|SyntaxError/)
    }
    for (const message of messages)
      if ('data' in message) expect(message.data).toBeInstanceOf(Uint8Array)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
