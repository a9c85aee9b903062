// Properties of every store of JSON Lines transcripts, on the agents' own recordings.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { AGENTS } from './registry'
import { invocation, put, scratchFolder } from './test-support'
import { CODEX_ID, RECORDED_AGENTS, recordedStore, rolloutOf } from './test-support/recorded-stores'

const RUNS = { seed: 20_261_229, numRuns: 150 }

describe.each(RECORDED_AGENTS)('%s', (name) => {
  const { history, findSession } = AGENTS[name]
  const entriesOf = (steps) => steps.flatMap(({ entries = [] }) => entries)

  function setUp() {
    const { session, file } = recordedStore(name)
    const read = (from) => [...history.read({ file }, from)]
    return { session, file, read, bytes: readFileSync(file) }
  }

  test('a transcript cut at any byte reads as a prefix, and reading on gives the rest', () => {
    const { file, bytes, read } = setUp()
    const whole = entriesOf(read(0))
    expect(whole.map(({ role }) => role)).toEqual(expect.arrayContaining(['user', 'assistant']))
    const property = fc.property(fc.nat(bytes.length), (length) => {
      put(file, bytes.subarray(0, length))
      const steps = read(0)
      const position = steps.at(-1)?.end ?? 0
      expect(position).toBeGreaterThanOrEqual(bytes.subarray(0, length).lastIndexOf('\n') + 1)
      const fingerprint = history.fingerprint({ file }, position)
      put(file, bytes)
      expect(history.fingerprint({ file }, position)).toBe(fingerprint)
      expect(entriesOf([...steps, ...read(position)])).toEqual(whole)
    })
    fc.assert(property, RUNS)
  })

  test('a copy is a store in which the session is found and listed', async () => {
    const { session } = setUp()
    const { id } = session
    const store = scratchFolder()
    history.copy(session, store)
    expect(await findSession({ id, store }, {})).toMatchObject({ kind: 'found' })
    expect(history.scan(store)).toMatchObject({ sessions: [{ ids: [id] }], problems: [] })
  })

  test.each(['..', '.', '', '../ID'])('the id "%s" reaches no file', async (pattern) => {
    const { session, file, bytes } = setUp()
    const badId = pattern.replace('ID', session.id)
    const [bad, target] = [{ ...session, id: badId }, join(scratchFolder(), 'copy')]
    expect(await findSession(bad, {})).toMatchObject({ kind: 'missing' })
    history.copy(bad, target)
    await history.remove(bad, [badId], invocation(''))
    if (history.rename)
      await expect(history.rename(bad, 'x', invocation(''))).rejects.toThrow('is not the id')
    expect([readFileSync(file), existsSync(target)]).toEqual([bytes, false])
  })
})

test("a fork's copy brings every ancestor that is lacking, and replaces none", () => {
  const [store, target] = [scratchFolder(), scratchFolder()]
  const [first, second, third] = ['7', '8', '9'].map((digit) => CODEX_ID.replace(/.$/, digit))
  const thread = (id, base) =>
    JSON.stringify({ type: 'session_meta', payload: { id, history_base: { thread_id: base } } })
  for (const [id, base] of [[first], [second, first], [third, second]])
    put(join(store, rolloutOf(id)), thread(id, base))
  const grown = put(join(target, rolloutOf(second)), `${thread(second, first)}\n{"later":1}\n`)
  AGENTS.codex.history.copy({ id: third, store }, target)
  const copied = AGENTS.codex.history.scan(target).sessions.map(({ ids }) => ids[0])
  expect(copied.sort()).toEqual([first, second, third])
  expect(readFileSync(grown, 'utf8')).toContain('later')
})
