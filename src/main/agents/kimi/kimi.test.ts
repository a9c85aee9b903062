import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { DAMAGE, fixture, invocation, put, resumeRequest, scratchFolder } from '../test-support'
import { kimi } from './descriptor'
import { managedHooks } from './hooks'
import { oneShot } from './one-shot'

const { history } = kimi
const id = fixture('kimi', 'session-id.txt').trim()
const payloads = fixture('kimi', 'hooks.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

function storeWith(log = fixture('kimi', 'main.jsonl'), state = fixture('kimi', 'state.jsonl')) {
  const store = scratchFolder()
  const folder = join(store, 'sessions', 'wd_project_0b54b9583e15', id)
  put(join(folder, 'state.json'), state)
  put(join(folder, 'agents/main/wire.jsonl'), log)
  put(join(folder, 'agents/agent-0/wire.jsonl'), fixture('kimi', 'subagent.jsonl'))
  return store
}

function linesOf(store, wanted) {
  const [session] = history.scan(store).sessions.filter(({ ids }) => ids[0] === wanted)
  const entries = [...history.read(session, 0)].flatMap((step) => step.entries ?? [])
  return entries
    .filter(({ role }) => role !== 'note')
    .map(({ role, tool, text }) => `${role}: ${tool ?? text}`)
}

test("a hook for a turn's end, which may be a subagent's, leaves the status to the log", () => {
  for (const name of ['Stop', 'StopFailure', 'Interrupt']) {
    const event = kimi.readEvent(payloads.findLast((one) => one.hook_event_name === name))
    expect(event).toMatchObject({ mayHaveEnded: true })
    expect(event).not.toHaveProperty('status')
  }
  expect(kimi.readEvent({ ...payloads[0], session_id: '--yolo' })).toBeNull()
})

test('a one-shot drops the modes that Kimi refuses, and its prompt cannot read as a flag', () => {
  const session = { id, store: null }
  const request = { ...resumeRequest('-y --plan -m fast', session), session, prompt: '--help' }
  expect(oneShot.command({ ...request, extraArgs: [] }).args.join(' ')).toBe(
    `-m fast --session ${id} --output-format stream-json --prompt=--help`,
  )
  expect(() => oneShot.command({ ...request, extraArgs: ['-c'] })).toThrow('cannot be passed')
})

describe('the store', () => {
  test.each(Object.keys(DAMAGE))('%s costs no message', async (kind) => {
    const store = storeWith(DAMAGE[kind](fixture('kimi', 'main.jsonl')))
    expect(await kimi.findSession({ id, store }, {})).toMatchObject({
      kind: 'found',
      title: 'Tusks',
    })
    expect(linesOf(store, id)).toEqual([
      'user: remember walrus',
      'assistant: ACK',
      'user: NEST',
      'tool: Bash',
      'tool: Command executed successfully.',
      'assistant: ACK',
    ])
  })

  test('a subagent is a child of its session', () => {
    const store = storeWith()
    const child = history.scan(store).sessions.find(({ facts }) => facts?.parentId === id)
    expect(linesOf(store, child?.ids[0])).toEqual(['user: remember child', 'assistant: ACK'])
  })

  test('a session that Kimi would not open is not found', async () => {
    const find = (store, cwd = '/home/user/project') => kimi.findSession({ id, store }, {}, cwd)
    expect(await find(storeWith())).toMatchObject({ kind: 'found' })
    expect(await find(storeWith(), '/home/user/other')).toMatchObject({
      searched: expect.stringContaining('only in /home/user/project'),
    })
    expect(await find(storeWith('{"type":"metadata"}\n'))).toMatchObject({ kind: 'missing' })
    expect(await find(storeWith(undefined, '{"archived":true}'))).toMatchObject({ kind: 'missing' })
    expect(await find(storeWith(undefined, '{'))).toMatchObject({
      searched: expect.stringContaining('state.json is damaged'),
    })
  })
})

describe('the plugin', () => {
  const setUp = () => {
    const store = join(scratchFolder(), `it's a "store"`)
    const request = { env: { KIMI_CODE_HOME: store }, stores: [], resources: '' }
    return { store, request, list: join(store, 'plugins', 'installed.json') }
  }

  test.each([
    '{\n  "version": 1,\n  "plugins": []\n}',
    '\uFEFF{\r\n  "plugins": [\r\n    { "id": "mine" } , { "id": "other" }\r\n  ]\r\n}\r\n',
  ])('a linked list is given back as it was: %j', (text) => {
    const { store, request, list } = setUp()
    put(join(store, 'plugins', 'real.json'), text)
    symlinkSync('real.json', list)
    managedHooks.install(request)
    const once = readFileSync(list, 'utf8')
    expect(managedHooks.install(request)).toMatchObject([{ installed: true, problem: null }])
    expect(readFileSync(list, 'utf8')).toBe(once)
    managedHooks.remove(request)
    expect(readFileSync(list, 'utf8')).toBe(text)
    expect(lstatSync(list).isSymbolicLink()).toBe(true)
  })

  test('a list that does not parse is reported and left alone', () => {
    const { store, request, list } = setUp()
    put(list, '{"plugins":[,]}')
    expect(managedHooks.install(request)).toMatchObject([
      { installed: false, problem: expect.stringContaining('was left as it is') },
    ])
    expect(readFileSync(list, 'utf8')).toBe('{"plugins":[,]}')
    expect(existsSync(join(store, 'plugins', 'managed'))).toBe(false)
  })

  test('one that the user turned off stays off, and can be removed', () => {
    const { request, list } = setUp()
    managedHooks.install(request)
    const [ours] = JSON.parse(readFileSync(list, 'utf8')).plugins
    put(list, JSON.stringify({ plugins: [{ id: 'mine' }, { ...ours, enabled: false }] }, null, 2))
    managedHooks.install(request)
    expect(kimi.hooksSilenced(invocation('', request.env))).toContain('/plugins enable reprise')
    managedHooks.remove(request)
    expect(JSON.parse(readFileSync(list, 'utf8'))).toEqual({ plugins: [{ id: 'mine' }] })
  })

  test('its hook names the store, and is silent outside Reprise', () => {
    const { store, request } = setUp()
    managedHooks.install(request)
    const manifest = readFileSync(join(store, 'plugins/managed/reprise/kimi.plugin.json'), 'utf8')
    const [{ command }] = JSON.parse(manifest).hooks
    const input = JSON.stringify(payloads[0])
    const run = (env) => execFileSync('/bin/sh', ['-c', command], { input, env, encoding: 'utf8' })
    put(join(store, 'forward.sh'), 'cat')
    expect(kimi.readEvent(JSON.parse(run({ REPRISE_FORWARD: store })))?.session).toEqual({
      id,
      store,
    })
    expect(run({})).toBe('')
  })
})
