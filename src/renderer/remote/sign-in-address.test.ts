import { expect, test } from 'vitest'
import { signInAddress } from './sign-in-address'

test.each([
  ['Visit:\nhttps://example.com/a?code=1&b=2', 'https://example.com/a?code=1&b=2'],
  ['Terms: http://example.com/terms\nSign in (at https://example.com/a).', 'https://example.com/a'],
  ['Approve this sign-in on your phone.', undefined],
])('%j', (words, address) => {
  expect(signInAddress(words)).toBe(address)
})
