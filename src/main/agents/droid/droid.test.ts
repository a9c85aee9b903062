// The fixtures are recordings of Droid 0.225.2's worker, shortened. The marks of a subagent and of
// a side chat were not recorded: they are added here as Droid's source writes them.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  DAMAGE,
  fixture,
  invocation,
  put,
  resumeRequest,
  scratchFolder,
  words,
} from '../test-support'
import { droid } from './descriptor'

const PAYLOADS = JSON.parse(fixture('droid', 'hooks.json'))
const TRANSCRIPT = fixture('droid', 'transcript.jsonl')
const ID = PAYLOADS[0].session_id
const CHILD = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const childTranscript = TRANSCRIPT.replace(
  `"id":"${ID}"`,
  `"id":"${CHILD}","callingSessionId":"${ID}"`,
)

function storeWith(text = TRANSCRIPT) {
  const store = join(scratchFolder(), '.factory')
  const folder = join(store, 'sessions', '-home-user-project')
  put(join(folder, `${ID}.jsonl`), text)
  return { store, folder, session: { id: ID, store } }
}

const stepsOf = (store, id) => {
  const stored = droid.history.scan(store).sessions.find(({ ids }) => ids[0] === id)
  return [...droid.history.read(stored, 0)]
}

async function attached(env = {}, forwardCommand = 'echo $PPID') {
  const request = { ...invocation('', env), folder: scratchFolder(), forwardCommand, resources: '' }
  const { args } = await droid.attach(request)
  return JSON.parse(readFileSync(args[1], 'utf8'))
}

test('a turn with an approval, then a resume', () => {
  const events = PAYLOADS.flatMap((payload) => droid.readEvent(payload) ?? [])
  expect(events.map(({ claim, status }) => [claim, status])).toEqual([
    ['startup', 'idle'],
    ['prompt', 'working'],
    [undefined, 'waiting'],
    [undefined, 'working'],
    [undefined, 'idle'],
    ['resume', 'idle'],
  ])
  expect(events[0].session).toEqual({ id: ID, store: '/home/user/.factory' })
})

test('subagents and side chats are not heard', () => {
  const { store, folder } = storeWith()
  const child = put(join(folder, `${CHILD}.jsonl`), childTranscript)
  expect(droid.readEvent({ ...PAYLOADS[0], calling_session_id: CHILD })).toBeNull()
  for (const file of [child, join(store, 'sessions', 'btw', `${CHILD}.jsonl`)])
    expect(droid.isAside({ ...PAYLOADS[1], session_id: CHILD, transcript_path: file })).toBe(true)
  expect(droid.isAside({ transcript_path: join(folder, `${ID}.jsonl`) })).toBe(false)
})

test('resume is a conversation in both spellings, and exec is not', () => {
  expect(droid.classify(words(`resume ${ID}`))).toBe('conversation')
  expect(droid.requestedSession(words(`resume ${ID}`))).toBe(ID)
  expect(droid.requestedSession(words(`resume ${ID} --fork`))).toBeNull()
  for (const line of ['resume --help', 'exec hello'])
    expect(droid.classify(words(line))).toBe('other')
  const request = resumeRequest(`resume ${CHILD} --auto low`, { id: ID, store: '/other/.factory' })
  expect(droid.fork(request)).toEqual({
    args: words(`--auto low --fork ${ID}`),
    env: { FACTORY_HOME_OVERRIDE: '/other' },
  })
})

test("the user's settings for a launch are kept, and their flag is reported", async () => {
  const theirs = { hooks: [{ type: 'command', command: 'say done' }] }
  const file = put(
    join(scratchFolder(), 's.json'),
    JSON.stringify({ a: 1, hooks: { Stop: [theirs] } }),
  )
  expect(await attached({ FACTORY_RUNTIME_SETTINGS_PATH: file })).toMatchObject({
    a: 1,
    hooks: { Stop: [theirs, {}] },
  })
  expect(droid.hooksSilenced(invocation('--settings s.json'))).toContain('--settings')
  const HOME = scratchFolder()
  expect(droid.hooksSilenced(invocation('', { HOME }))).toBeNull()
  const off = put(join(HOME, '.factory', 'hooks.json'), '{"hooksDisabled": true}')
  expect(droid.hooksSilenced(invocation('', { HOME }))).toContain(off)
})

test("a worker reports under its parent's pid, and any other run under its own", async () => {
  const { command } = (await attached()).hooks.Stop[0].hooks[0]
  const standIn = put(join(scratchFolder(), 'droid'), 'echo $$; sh -c "$HOOK"; true')
  const run = (line) =>
    execFileSync('sh', [standIn, ...words(line)], {
      env: { PATH: process.env.PATH, HOOK: command },
    })
      .toString()
      .split('\n')
      .map(Number)
  expect(run('exec --input-format stream-jsonrpc')[1]).toBe(process.pid)
  const [own, reported] = run('exec hello')
  expect(reported).toBe(own)
})

test('a session with only a header and a hook run is missing', async () => {
  const { session } = storeWith(TRANSCRIPT.split('\n').slice(0, 2).join('\n'))
  expect((await droid.findSession(session, {})).kind).toBe('missing')
})

test.each(Object.entries({ nothing: (text) => text, ...DAMAGE }))(
  'a transcript is found and read despite %s',
  async (_, damage) => {
    const { store, session } = storeWith(damage(TRANSCRIPT))
    expect(await droid.findSession(session, {})).toMatchObject({ kind: 'found', session })
    const entries = stepsOf(store, ID).flatMap((step) => step.entries)
    expect(entries.filter(({ role }) => role !== 'note')).toMatchObject([
      { role: 'user', text: 'remember fig' },
      { role: 'tool', tool: 'Execute' },
      { role: 'tool' },
      { role: 'assistant', text: 'noted fig' },
    ])
  },
)

test('a subagent is copied and removed with its caller, and other sessions stay', async () => {
  const { store, folder, session } = storeWith()
  put(join(folder, `${CHILD}.jsonl`), childTranscript)
  const settings = put(join(folder, `${ID}.settings.json`), '{}')
  const other = put(join(folder, `${CHILD.replace('1', '2')}.jsonl`), TRANSCRIPT)
  expect(stepsOf(store, CHILD)[0].facts).toMatchObject({ parentId: ID, cwd: '/home/user/project' })
  const copy = scratchFolder()
  droid.history.copy(session, copy)
  expect(droid.history.scan(copy).sessions).toHaveLength(2)
  await droid.history.remove(session, [ID], invocation(''))
  expect(droid.history.scan(store).sessions.map(({ file }) => file)).toEqual([other])
  expect(existsSync(settings)).toBe(false)
})
