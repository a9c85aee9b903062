import { expect, test } from 'vitest'
import { METHODS } from '../../shared/protocol/methods'
import { nameFor } from './remote-name'

test.each([
  ['build-box', [], 'build-box'],
  ['dev@build.example.com:2222', [], 'build.example.com'],
  ['root@build-box', ['build-box', 'build-box-2'], 'build-box-3'],
  ['local', [], 'local-2'],
  ['dev@[2001:db8::7]:22', [], '2001-db8-7'],
  ['日本', [], 'remote'],
  ['x'.repeat(100), [], 'x'.repeat(60)],
])('%s gets a name that the host accepts', (destination, taken, expected) => {
  const name = nameFor(destination, taken)
  expect(name).toBe(expected)
  expect(METHODS['remote.add'].params.safeParse({ name, destination }).success).toBe(true)
})
