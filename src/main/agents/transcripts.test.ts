// Properties of every store of JSON Lines transcripts, on the agents' own recordings.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { AGENTS } from './registry'
import { fixture, invocation, put, scratchFolder } from './test-support'

const RUNS = { seed: 20_261_229, numRuns: 150 }
const CODEX_ID = '01a2abc0-4eea-7133-bf8f-b47e49cd6642'
const KIMI_ID = fixture('kimi', 'session-id.txt').trim()
const rolloutOf = (id) => `sessions/2026/12/25/rollout-2026-12-25T05-50-36-${id}.jsonl`

/** For each agent: a session's id, then its transcript and side files, as paths and fixtures. */
const STORES = {
  claude: ['1ca70f09-87eb-446a-9195-19fdc4b6aa53', ['projects/-work/ID.jsonl', 'transcript.jsonl']],
  codex: [CODEX_ID, [rolloutOf('ID'), 'transcript.jsonl']],
  copilot: [
    'd55fe307-b85d-4e11-a94c-d31abd3f43f1',
    ['session-state/ID/events.jsonl', 'events.jsonl'],
    ['session-state/ID/workspace.yaml', 'workspace.yaml'],
  ],
  droid: [
    JSON.parse(fixture('droid', 'hooks.json'))[0].session_id,
    ['sessions/-work/ID.jsonl', 'transcript.jsonl'],
  ],
  gemini: [
    '7cbbce1c-73a8-48ed-ad1b-f58521ab466a',
    ['tmp/work/chats/session-2026-12-25T08-54-7cbbce1c.jsonl', 'chat.jsonl'],
  ],
  kimi: [
    KIMI_ID,
    ['sessions/wd_work/ID/agents/main/wire.jsonl', 'main.jsonl'],
    ['sessions/wd_work/ID/state.json', 'state.jsonl'],
  ],
  pi: [
    '01a2ac67-e111-73f4-ad54-5ccadb47f011',
    ['sessions/--work--/2026-12-25T08-53-38-707Z_ID.jsonl', 'session.jsonl'],
  ],
  qwen: [
    '6665eebf-40c6-4342-9383-91d9259f0945',
    ['projects/-work/chats/ID.jsonl', 'transcript.jsonl'],
  ],
}

describe.each(Object.entries(STORES))('%s', (name, [id, ...files]) => {
  const { history, findSession } = AGENTS[name]
  const entriesOf = (steps) => steps.flatMap(({ entries = [] }) => entries)

  function setUp() {
    const store = scratchFolder()
    const [file] = files.map(([path, recording]) =>
      put(join(store, path.replace('ID', id)), fixture(name, recording)),
    )
    const read = (from) => [...history.read({ file }, from)]
    return { session: { id, store }, file, read, bytes: readFileSync(file) }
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
    const store = scratchFolder()
    history.copy(session, store)
    expect(await findSession({ id, store }, {})).toMatchObject({ kind: 'found' })
    expect(history.scan(store)).toMatchObject({ sessions: [{ ids: [id] }], problems: [] })
  })

  test.each(['..', '.', '', `../${id}`])('the id "%s" reaches no file', async (badId) => {
    const { session, file, bytes } = setUp()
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
