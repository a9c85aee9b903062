import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  DAMAGE,
  fixture,
  invocation,
  put,
  resumeRequest,
  scratchFolder,
  words,
} from '../test-support'
import { gemini } from './descriptor'

const { history } = gemini
const HOOKS = JSON.parse(fixture('gemini', 'hooks.json'))
const CHAT = fixture('gemini', 'chat.jsonl')
const LINES = CHAT.trim().split('\n')
const id = JSON.parse(LINES[0]).sessionId
const CWD = '/home/user/project'

function storeWith(text = CHAT, ending = 'jsonl') {
  const store = join(scratchFolder(), '.gemini')
  const chats = join(store, 'tmp/project/chats')
  put(join(chats, '../.project_root'), CWD)
  const file = put(join(chats, `session-2026-12-25T08-54-${id.slice(0, 8)}.${ending}`), text)
  return { id, store, chats, file }
}
const stepsIn = (store, from = 0) => [...history.read(history.scan(store).sessions[0], from)]
const entriesOf = (steps) => steps.flatMap(({ entries }) => entries)

test('events name the store, and only a start or a prompt claims the pane', () => {
  const events = Object.values(HOOKS).map(gemini.readEvent)
  expect(events[0].session).toEqual({ id, store: '/home/user/.gemini' })
  expect(events.map((event) => event && [event.claim, event.status])).toEqual([
    ['startup', undefined],
    ['prompt', 'working'],
    [undefined, 'waiting'],
    [undefined, 'idle'],
    null,
  ])
  expect(gemini.readEvent({ ...HOOKS.SessionStart, session_id: '--yolo' })).toBeNull()
})

test('a switch that was turned off stays off, and a bypass is known in each spelling', () => {
  const { args } = gemini.resume(resumeRequest('-y false -s false fix it', null))
  expect(args).toEqual(['--yolo=false', '--sandbox=false'])
  expect(gemini.bypassFlag(args)).toBeNull()
  for (const line of ['-dy', '--approvalMode=yolo', '--yolo true'])
    expect(gemini.bypassFlag(words(line))).not.toBeNull()
})

test('what turns the extension off is named', () => {
  const HOME = scratchFolder()
  const silenced = (line) => gemini.hooksSilenced(invocation(line, { HOME }))
  expect(silenced('-e mine,reprise')).toBeNull()
  expect(silenced('-e none')).toContain('--extensions reprise')
  const settings = put(
    join(HOME, '.gemini/settings.json'),
    '// Mine\n{"hooksConfig":{"enabled":false}}',
  )
  expect(silenced('')).toContain(settings)
  put(
    join(HOME, '.gemini/extensions/extension-enablement.json'),
    '{"reprise":{"overrides":["!/home/user/*"]}}',
  )
  expect(silenced('')).toContain('extensions enable')
})

describe('the store', () => {
  test('a chat is found only from its own folder', async () => {
    const session = storeWith()
    expect(await gemini.findSession(session, {}, CWD)).toMatchObject({ kind: 'found' })
    expect(await gemini.findSession(session, {}, '/home/user/other')).toMatchObject({
      kind: 'missing',
      searched: expect.stringContaining('/home/user/other'),
    })
  })

  test('a chat whose only turn was taken back is missing', async () => {
    const session = storeWith([...LINES.slice(0, 2), ...LINES.slice(-2)].join('\n'))
    expect(await gemini.findSession(session, {})).toMatchObject({ kind: 'missing' })
  })

  test.each(Object.entries(DAMAGE))('%s loses no turn', async (_name, damage) => {
    const session = storeWith(damage(CHAT))
    expect(await gemini.findSession(session, {})).toMatchObject({ kind: 'found' })
    expect(entriesOf(stepsIn(session.store))).toContainEqual({
      role: 'assistant',
      text: 'noted walrus',
    })
  })

  test('a message that is written again is read once, wherever reading starts', () => {
    const { store } = storeWith()
    const steps = stepsIn(store)
    expect(entriesOf(steps).map(({ role }) => role)).toEqual(
      words('user assistant user tool tool assistant user note'),
    )
    for (const [at, { position }] of steps.entries())
      expect(stepsIn(store, position)).toEqual(steps.slice(at))
  })

  test('a chat kept as one document is found and read', async () => {
    const [header, ...messages] = LINES.slice(0, 4).map((line) => JSON.parse(line))
    const session = storeWith(JSON.stringify({ ...header, messages }, null, 2), 'json')
    expect(await gemini.findSession(session, {})).toMatchObject({ kind: 'found' })
    expect(entriesOf(stepsIn(session.store))).toHaveLength(2)
  })

  test("a subagent's chat has its parent, and the empty file of a resume is passed over", async () => {
    const session = storeWith()
    put(join(session.chats, `session-2026-12-25T09-00-${id.slice(0, 8)}.jsonl`), LINES[0])
    const child = put(join(session.chats, id, 'child.jsonl'), CHAT)
    const found = history.scan(session.store).sessions.map(({ file, facts }) => [file, facts])
    expect(Object.fromEntries(found)).toEqual({
      [session.file]: { cwd: CWD },
      [child]: { cwd: CWD, parentId: id },
    })
    await history.remove(session, [id], invocation(''))
    expect(existsSync(child)).toBe(false)
  })

  test('a title survives a cut last line', async () => {
    const session = storeWith()
    appendFileSync(session.file, '{"id":"cut')
    await history.rename(session, 'Tusks', invocation(''))
    expect(await gemini.findSession(session, {})).toMatchObject({ title: 'Tusks' })
  })

  test("a copy is not put among another folder's chats", () => {
    const target = scratchFolder()
    const marker = put(join(target, 'tmp/project/.project_root'), '/srv/project')
    expect(() => history.copy(storeWith(), target)).toThrow('/srv/project')
    expect(readFileSync(marker, 'utf8')).toBe('/srv/project')
  })
})

test('a single turn cannot be led to another session', () => {
  const request = { ...resumeRequest('', { id, store: null }), prompt: '--help', extraArgs: [] }
  expect(gemini.oneShot.command(request)).toMatchObject({ input: '--help' })
  expect(() => gemini.oneShot.command({ ...request, extraArgs: ['-r', 'latest'] })).toThrow()
  expect(() => gemini.oneShot.command({ ...request, prompt: '/clear' })).toThrow()
})

test("a chat that an older version filed under its folder's hash is found from that folder alone", async () => {
  const store = join(scratchFolder(), '.gemini')
  const hash = createHash('sha256').update(CWD).digest('hex')
  put(join(store, `tmp/${hash}/chats/session-2025-09-01T08-54-${id.slice(0, 8)}.jsonl`), CHAT)
  const kindFrom = async (cwd) => (await gemini.findSession({ id, store }, {}, cwd)).kind
  expect([await kindFrom(CWD), await kindFrom('/elsewhere')]).toEqual(['found', 'missing'])
})
