import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { invocation, put, scratchFolder } from '../test-support'
import { inspect } from './processes'

const sessionId = '0b9f6c1e-5d3a-4e7b-9c2f-1a8d4e6b7c90'
const ENTRY = { pid: 42, sessionId, procStart: '1000', status: 'idle' }
const WHOLE = JSON.stringify(ENTRY)

function sessionShownBy(registration: string | Buffer) {
  const store = scratchFolder()
  put(join(store, 'sessions/42.json'), registration)
  const processes = [{ pid: 42, started: '1000', argv: ['claude'] }]
  const running = { ...invocation(''), env: { CLAUDE_CONFIG_DIR: store }, processes }
  return inspect(running).then(({ session }) => session?.id ?? null)
}

test("a registration names its process's session", async () => {
  expect(await sessionShownBy(WHOLE)).toBe(sessionId)
})

test.each([
  ['of an earlier process with that pid', { procStart: '999' }],
  ['of another pid', { pid: 43 }],
  ['whose id is a flag', { sessionId: '--help' }],
])('a registration %s is ignored', async (_, change) => {
  expect(await sessionShownBy(JSON.stringify({ ...ENTRY, ...change }))).toBeNull()
})

test('a registration that is cut, zero-filled or noise is ignored', async () => {
  const at = fc.nat(WHOLE.length - 1)
  const garbled = fc.oneof(
    at.map((end) => WHOLE.slice(0, end)),
    at.map((start) => Buffer.from(WHOLE).fill(0, start)),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.json(),
  )
  const property = fc.asyncProperty(garbled, async (text) => !(await sessionShownBy(text)))
  await fc.assert(property, { seed: 14, numRuns: 100 })
})
