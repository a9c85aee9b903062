import { expect, test } from 'vitest'
import { checkedOptions, isOwnHost, isOwnOrigin } from './addresses'

const LOCAL = { port: 7377, listen: '127.0.0.1', url: null, tls: null, pushServices: [] }
const PROXIED = { ...LOCAL, url: 'https://laptop.example' }

test.each([
  [LOCAL, '127.0.0.1:7377', 'http://127.0.0.1:7377', true],
  [LOCAL, 'localhost:9000', 'http://localhost:9000', true],
  [LOCAL, '[::1]:7377', 'http://[::1]:7377', true],
  [LOCAL, 'localhost:7377', 'http://localhost:3000', false],
  [LOCAL, 'localhost.foreign.example', 'http://localhost.foreign.example', false],
  [LOCAL, '127.0.0.1.foreign.example', 'http://127.0.0.1.foreign.example', false],
  [LOCAL, 'foreign.example@localhost', 'http://foreign.example@localhost', false],
  [LOCAL, 'laptop.example', 'https://laptop.example', false],
  [LOCAL, undefined, undefined, false],
  [PROXIED, 'laptop.example', 'https://laptop.example', true],
  [PROXIED, '127.0.0.1:7377', 'https://laptop.example', true],
  [PROXIED, 'laptop.example', 'http://laptop.example', false],
  [PROXIED, 'laptop.example', 'https://laptop.example:8443', false],
])('%#: %j, Host %s and Origin %s are answered: %s', (options, host, origin, isAnswered) => {
  expect(isOwnHost(options, host) && isOwnOrigin(options, host, origin)).toBe(isAnswered)
})

test.each([
  [{ listen: '::' }, 'needs a certificate'],
  [{ listen: '192.0.2.1', url: 'https://laptop.example' }, 'needs a certificate'],
  [{ listen: 'laptop.example' }, 'not an IP address'],
  [{ url: 'https://laptop.example/reprise' }, 'must have no path'],
  [{ pushServices: ['http://push.example'] }, 'starts with https://'],
])('%j is refused', (given, cause) => {
  expect(() => checkedOptions({ ...LOCAL, ...given })).toThrow(cause)
})
