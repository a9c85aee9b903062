// Nothing here is a recording: payloads and files are written from documentation and public reports.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { recogniseAgent } from '../command-line'
import { invocation, processInfo, put, resumeRequest, scratchFolder, words } from '../test-support'
import { kiro } from './descriptor'

const V2 = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const V3 = `sess_${V2}`
/** A folder and its bucket, as a public report pairs them. */
const [FOLDER, BUCKET] = ['/tmp/wsX', 'c25a05601239adfe']

function documentedV3(store, type = 'session_start') {
  put(join(store, 'sessions', BUCKET, V3, 'session.json'), '{"title":"Kiwi"}')
  put(join(store, 'sessions', BUCKET, V3, 'messages.jsonl'), `{"payload":{"type":"${type}"}}\n`)
}

function documentedV2(store, id = V2, details = {}) {
  const stem = join(store, 'sessions', 'cli', id)
  put(`${stem}.json`, JSON.stringify({ parent_session_id: null, ...details }))
  put(`${stem}.jsonl`, '{"version":"v1","kind":"Prompt","data":{}}\n')
  put(`${stem}.lock`, '{"pid":12}')
}

test('only a chat in kiro-cli is a conversation', () => {
  expect(recogniseAgent(['kiro', '.'], {})).toBeNull()
  for (const line of ['', 'chat hello', '--agent login'])
    expect(kiro.classify(words(line))).toBe('conversation')
  for (const line of ['login', 'acp', 'chat --no-interactive hello', 'chat -l'])
    expect(kiro.classify(words(line))).toBe('other')
})

test('a V3 id is resumed in the V3 engine', () => {
  const resumed = (line, id) => kiro.resume(resumeRequest(line, { id, store: null })).args.join(' ')
  expect(resumed('--agent a', V3)).toBe(`chat --agent a --v3 --resume-id ${V3}`)
  expect(resumed('chat --agent-engine v3', V3)).toBe(`chat --agent-engine v3 --resume-id ${V3}`)
  expect(resumed('chat -r', V2)).toBe(`chat --resume-id ${V2}`)
  expect(kiro.hooksSilenced(invocation('chat --classic'))).toContain('--classic')
  expect(kiro.hooksSilenced(invocation('chat --agent-engine=v3'))).toBeNull()
})

test('documented payloads', () => {
  const read = (name, id = V3) =>
    kiro.readEvent({ hook_event_name: name, session_id: id, cwd: '/' })
  expect(read('UserPromptSubmit')).toMatchObject({
    session: { id: V3 },
    claim: 'prompt',
    hadTurn: true,
  })
  expect(read('Stop')).toEqual({
    session: { id: V3, store: null },
    status: 'idle',
    outcome: 'finished',
  })
  expect(read('Stop', '--help')).toBeNull()
})

test('a documented V3 session is found only with a turn, and from its own folder', async () => {
  const session = { id: V3, store: scratchFolder() }
  documentedV3(session.store, 'usage_summary')
  expect((await kiro.findSession(session, {}, FOLDER)).kind).toBe('missing')
  documentedV3(session.store)
  for (const cwd of [FOLDER, undefined])
    expect(await kiro.findSession(session, {}, cwd)).toEqual({
      kind: 'found',
      session,
      title: 'Kiwi',
    })
  expect((await kiro.findSession(session, {}, '/elsewhere')).searched).toContain('from /elsewhere')
})

test('a documented V2 session is followed into V3', async () => {
  const session = { id: V2, store: scratchFolder() }
  documentedV2(session.store)
  expect((await kiro.findSession(session, {}, FOLDER)).session.id).toBe(V2)
  documentedV3(session.store)
  expect((await kiro.findSession(session, {}, FOLDER)).session.id).toBe(V3)
})

test("a documented lock names the session, unless it is stale, a subagent's or a nested run's", async () => {
  const store = scratchFolder()
  const env = { KIRO_HOME: store }
  documentedV2(store)
  documentedV2(store, V2.replace('1', '2'), { parent_session_id: V2 })
  const tree = [processInfo(10, 'kiro-cli'), processInfo(12, 'kiro-cli-chat acp')]
  const observe = (processes) => kiro.observeSession({ processes, env, terminalTitle: '' })
  expect(await observe(tree)).toEqual({ id: V2, store })
  expect(await observe([...tree, processInfo(11, 'kiro-cli')])).toBeNull()
  expect(await kiro.findHolders({ id: V2, store }, env, tree)).toEqual([12])
  expect(await kiro.findHolders({ id: V2, store }, env, [processInfo(12, 'vim')])).toEqual([])
})

test('the hook file comes and goes without a trace', () => {
  const store = scratchFolder()
  const request = { env: { KIRO_HOME: store }, stores: [], resources: '' }
  expect(kiro.managedHooks.install(request)).toEqual([{ store, installed: true, problem: null }])
  expect(JSON.parse(readFileSync(join(store, 'hooks', 'reprise.json'))).hooks).toHaveLength(3)
  kiro.managedHooks.remove(request)
  expect(readdirSync(store)).toEqual([])
})
