import fc from 'fast-check'
import { expect, test } from 'vitest'
import { afterKeys, NOTHING_TYPED } from './typing'

const isPrompt = (...pieces) =>
  pieces.reduce((typing, keys) => afterKeys(typing, keys, 1), NOTHING_TYPED).promptedAt !== null

test.each([
  [true, 'fix it\r'],
  [true, 'fix it\x1b[13u'],
  [true, '\x1b[200~one\rtwo\x1b[201~\r'],
  [true, '/clear\rfirst one\rsecond one\r'],
  [false, 'fix it'],
  [false, '\x1b[200~one line\rtwo\x1b[201~'],
  [false, 'fix it\x1b\r'],
  [false, '/model\r'],
  [false, '/modex\x7fl opus\r'],
  [false, '/resume\rsome filter\r'],
  [false, '!ls -la\r'],
  [false, '\x1b[B\x1b[B\r'],
  [false, 'y\r'],
  [false, 'never mind\x03/exit\r'],
])('a prompt? %s for %j', (expected, keys) => {
  expect(isPrompt(keys)).toBe(expected)
})

test('how keys are batched makes no difference', () => {
  const key = fc.constantFrom('a', 'word ', '/', '!', '\r', '\x1b[A', '\x1b[13u', '\x03')
  fc.assert(
    fc.property(fc.array(key), (keys) => {
      expect(isPrompt(...keys)).toBe(isPrompt(keys.join('')))
    }),
    { seed: 2, numRuns: 2000 },
  )
})

test.each([
  ['menu', ['/model\r', '\x1b[A']],
  [null, ['/model\r', '\x1b[A', '\x1b']],
  [null, ['/model\r', '\r']],
  ['draft', ['\x1b[A']],
  ['draft', ['\x1bOA', '\x1b']],
  [null, ['\x1b[A', '\x15']],
  [null, ['\x1b[A', '\x1b[99;5u']],
  [null, ['\x1b[A', '\r']],
])('what may be open? %s after %j', (expected, batches) => {
  const typing = batches.reduce((before, keys) => afterKeys(before, keys, 0), NOTHING_TYPED)
  expect(typing.doubt).toBe(expected)
})
