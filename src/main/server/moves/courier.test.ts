import { expect, test, vi } from 'vitest'
import { PARCEL_PIECE_BYTES } from '../../../shared/protocol/moves'
import { carry } from './courier'

test('a piece that arrives after another has failed shows no progress', async () => {
  const slow = Promise.withResolvers<void>()
  const to = {
    call: (_, { offset }) => (offset === 0 ? Promise.reject(new Error('full')) : slow.promise),
  }
  const route = {
    from: { call: async () => '' },
    to,
    parcel: 'm',
    typing: {},
    size: 3 * PARCEL_PIECE_BYTES,
  }
  const onProgress = vi.fn()
  await expect(carry(route, new AbortController().signal, onProgress)).rejects.toThrow('full')
  slow.resolve()
  await new Promise(setImmediate)
  expect(onProgress).not.toHaveBeenCalled()
})
