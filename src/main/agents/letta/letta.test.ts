import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fixture, invocation, put, resumeRequest, scratchFolder } from '../test-support'
import { letta } from './descriptor'
import { agentFile, folderOf } from './location'

const ID = fixture('letta', 'session-id.txt').trim()
const CLOUD_ID = 'conv-1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const { history, keeping } = letta
const linesOf = (name: string) => fixture('letta', name).split(/(?<=\n)/)
const recorded = (name: string) => linesOf(name).map((line) => JSON.parse(line))

function stored() {
  const session = { id: ID, store: scratchFolder() }
  const write = (name: string, recording: string) =>
    put(join(folderOf(session), name), fixture('letta', recording))
  write('manifest.json', 'manifest.jsonl')
  const record = write('conversation.json', 'conversation.jsonl')
  return {
    session,
    record,
    transcript: write('messages.jsonl', 'messages.jsonl'),
    agent: put(agentFile(session.store, ID), fixture('letta', 'agent.jsonl')),
    listed: () => JSON.parse(readFileSync(record, 'utf8')).in_context_message_ids,
  }
}

describe('a resume', () => {
  test.each([
    [
      '--new -a agent-1 -m fast',
      'local-conv-2',
      '-m fast --backend local --conversation local-conv-2',
    ],
    ['--backend local -n Tutor', ID, `--backend local --conversation ${ID}`],
    ['--backend local', CLOUD_ID, `--backend local --backend cloud --conversation ${CLOUD_ID}`],
    ['--conv local-conv-2 --backend local', null, '--backend local --new'],
  ])('of "%s" in %s', (line, id, expected) => {
    const { args } = letta.resume(resumeRequest(line, id && { id, store: null }))
    expect(args.join(' ')).toBe(expected)
  })

  test('asks for permission once the bypass is withdrawn, which is not the default', () => {
    const { args } = letta.resume(resumeRequest('--yolo', null, { keepBypass: false }))
    expect(args).toEqual(['--permission-mode', 'standard', '--new'])
  })
})

test("the mod's recorded reports give each turn once, as typed", () => {
  const events = recorded('events.jsonl').map(letta.readEvent)
  expect(events[0]).toEqual({
    session: { id: ID, store: '/home/user/.letta/lc-local-backend' },
    ...{ claim: 'startup', hadTurn: false, status: 'idle' },
    ...{ cwd: '/work', bypassesPermissions: false },
  })
  expect(events.flatMap(({ prompt, outcome }) => prompt ?? outcome ?? [])).toEqual([
    ...['remember walrus', 'finished', 'TOOL', 'finished'],
    ...['remember otter', 'finished', 'remember gecko', 'finished', 'FAIL'],
  ])
})

test('a conversation on a server has no store, and is neither found nor missing', async () => {
  const [opened] = recorded('events.jsonl')
  const { session } = letta.readEvent({ ...opened, id: CLOUD_ID })
  expect(session).toEqual({ id: CLOUD_ID, store: null })
  expect(await letta.findSession(session, { HOME: scratchFolder() })).toEqual({ kind: 'unchecked' })
})

test("a turn that stopped has failed only if that conversation's last chunk in it is an error", () => {
  const HOME = scratchFolder()
  put(join(HOME, '.letta/logs/chunk-logs', ID, '1-a.jsonl'), fixture('letta', 'chunks.jsonl'))
  const { date } = recorded('chunks.jsonl').find((chunk) => chunk.message_type === 'error_message')
  const failedAt = Date.parse(date)
  utimesSync(join(HOME, '.letta/logs/chunk-logs', ID, '1-a.jsonl'), new Date(date), new Date(date))
  const outcome = (id, startedAt, nextStartedAt = null) =>
    letta.observeOutcome({ id, store: null }, { HOME }, { startedAt, nextStartedAt })
  expect(outcome(ID, failedAt - 100)).toBe('failed')
  expect(outcome(ID, failedAt + 1)).toBe('interrupted')
  expect(outcome(ID, 0, failedAt - 100)).toBe('interrupted')
  expect(outcome('local-conv-1', failedAt - 100)).toBe('interrupted')
})

describe("the list of messages in a conversation's record", () => {
  test("is left alone when it is Letta's own, and is rebuilt the same when it is lost", () => {
    const { session, record, listed } = stored()
    const own = listed()
    expect(keeping.endsLoosely(session)).toBe(false)
    put(record, '\0\0\0')
    expect(keeping.endsLoosely(session)).toBe(true)
    keeping.mend(session, scratchFolder())
    expect(JSON.parse(readFileSync(record, 'utf8'))).toMatchObject({ id: 'default', agent_id: ID })
    expect(listed()).toEqual(own)
  })

  test('hides no message, whether it is older or newer than the transcript', () => {
    const { session, record, transcript, listed } = stored()
    const lines = linesOf('messages.jsonl')
    const cutTo = (count: number) => put(transcript, lines.slice(0, count).join(''))
    const listAt = (count: number) => {
      cutTo(count)
      rmSync(record)
      keeping.mend(session, scratchFolder())
      return listed()
    }
    // Letta itself settles a tool call whose result is not listed.
    const count = fc
      .integer({ min: 2, max: lines.length })
      .filter((n) => !lines[n - 1].includes('"toolResult"'))
    const property = fc.property(count, count, (ofTranscript, ofRecord) => {
      const whole = listAt(ofTranscript)
      listAt(ofRecord)
      cutTo(ofTranscript)
      if (keeping.endsLoosely(session)) keeping.mend(session, scratchFolder())
      expect(listed()).toEqual(expect.arrayContaining(whole))
    })
    fc.assert(property, { seed: 20_261_229, numRuns: 40 })
  })
})

describe('the store', () => {
  test("History shows prompts without Letta's reminders", () => {
    const [found] = history.scan(stored().session.store).sessions
    const entries = [...history.read(found, 0)].flatMap((step) => step.entries)
    const prompts = entries.filter(({ role }) => role === 'user').map(({ text }) => text)
    expect(prompts).toEqual(['remember walrus', 'TOOL', 'remember otter', 'remember gecko'])
  })

  test('a conversation whose agent has gone is missing, and a copy brings the agent back', async () => {
    const { session, agent } = stored()
    const copy = { id: ID, store: scratchFolder() }
    history.copy(session, copy.store)
    rmSync(agent)
    expect(await letta.findSession(session, {})).toMatchObject({ kind: 'missing' })
    history.copy(copy, session.store)
    expect(await letta.findSession(session, {})).toMatchObject({ kind: 'found' })
  })

  test('a deleted conversation leaves its agent, and the folder that reserves its id', async () => {
    const { session, agent } = stored()
    await history.remove(session, [ID], invocation(''))
    expect([readdirSync(folderOf(session)), existsSync(agent)]).toEqual([[], true])
  })

  test('a copy never replaces another conversation that has the same id', () => {
    const [ours, theirs] = [stored(), stored()]
    const other = linesOf('messages.jsonl')[0].replace('2026-', '2025-')
    put(theirs.transcript, other)
    expect(() => history.copy(ours.session, theirs.session.store)).toThrow('another conversation')
    expect(readFileSync(theirs.transcript, 'utf8')).toBe(other)
  })
})

test('the mod goes into the config folder, wherever the store is, and comes out again', () => {
  const HOME = scratchFolder()
  const store = scratchFolder()
  const request = { env: { HOME, LETTA_LOCAL_BACKEND_DIR: store }, stores: [], resources: '' }
  expect(letta.managedHooks.install(request)).toEqual([{ store, installed: true, problem: null }])
  expect(readdirSync(join(HOME, '.letta/mods'))).toEqual(['reprise.mjs'])
  letta.managedHooks.remove({ ...request, env: { HOME }, stores: [store] })
  expect(readdirSync(join(HOME, '.letta'))).toEqual([])
})

test('turning mods off is named as the cause of silence', () => {
  expect(letta.hooksSilenced(invocation('--no-extensions'))).toContain('--no-extensions')
  expect(letta.hooksSilenced(invocation('', { LETTA_DISABLE_MODS: '1' }))).toContain('DISABLE_MODS')
  expect(letta.hooksSilenced(invocation('--new'))).toBeNull()
})
