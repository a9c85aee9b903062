import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  DAMAGE,
  fixture,
  invocation,
  processInfo,
  put,
  resumeRequest,
  scratchFolder,
} from '../test-support'
import { copilot } from './descriptor'
import { findHolders, observeSession } from './locks'
import { observeStatus } from './outcome'

const { history } = copilot
const id = 'd55fe307-b85d-4e11-a94c-d31abd3f43f1'
const other = '9ceda7c5-f818-4ad4-9be8-5a9f997a3279'
const log = fixture('copilot', 'events.jsonl')

function storeWith(events = log) {
  const store = scratchFolder()
  put(join(store, 'session-state', id, 'events.jsonl'), events)
  put(join(store, 'session-state', id, 'workspace.yaml'), fixture('copilot', 'workspace.yaml'))
  return store
}

test('a subagent, which reports under its own id, is not heard', () => {
  const payloads = fixture('copilot', 'hooks.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const events = payloads.flatMap((payload) => copilot.readEvent(payload) ?? [])
  expect(payloads.some(({ session_id }) => session_id && session_id !== id)).toBe(true)
  expect(new Set(events.map(({ session }) => session.id))).toEqual(new Set([id]))
  expect(events.find(({ status }) => status === 'idle')?.session.store).toBe('/home/user/.copilot')
})

test('the log tells of an answer and of an error, unless a hook has spoken since', () => {
  const statusAt = (type, since = 0) => {
    const store = storeWith(log.slice(0, log.indexOf('\n', log.indexOf(`"type":"${type}"`))))
    return observeStatus({ id, store }, {}, since)
  }
  expect(statusAt('permission.requested')).toBe('waiting')
  expect(statusAt('permission.completed')).toBe('working')
  expect(statusAt('session.error')).toBe('idle')
  expect(statusAt('session.error', Number.MAX_SAFE_INTEGER)).toBeNull()
})

test.each([
  ['permission.requested permission.completed abort', 'idle'],
  ['permission.requested abort permission.completed', 'idle'],
  ['permission.requested session.error permission.completed', 'idle'],
  ['abort permission.completed user.message', 'working'],
  ['abort user.message permission.requested permission.completed', 'working'],
])('after "%s" in the log, the pane is %s', (types, status) => {
  const lines = types
    .split(' ')
    .map((type, index) => `${JSON.stringify({ type, timestamp: new Date(index), data: {} })}\n`)
  expect(observeStatus({ id, store: storeWith(lines.join('')) }, {}, 0)).toBe(status)
})

test.each([
  ['requested:a requested:b completed:a', 0, 'waiting'],
  // The first command's hook has said `working` since.
  ['requested:a requested:b completed:a', 9, 'waiting'],
  ['requested:a requested:b completed:b completed:a', 0, 'working'],
  ['requested:a requested:b completed:a abort', 0, 'idle'],
  ['requested:a requested:b completed:a tool.execution_complete', 0, 'waiting'],
  ['requested:a completed:a tool.execution_complete', 2, 'working'],
  ['abort tool.execution_complete', 0, 'idle'],
  ['requested:a session.resume user.message', 0, 'working'],
])('after "%s", with the last hook at %i, the pane is %s', (events, since, status) => {
  const lines = events.split(' ').map((event, index) => {
    const [name, requestId] = event.split(':')
    const type = requestId ? `permission.${name}` : name
    return `${JSON.stringify({ type, timestamp: new Date(index), data: { requestId } })}\n`
  })
  expect(observeStatus({ id, store: storeWith(lines.join('')) }, {}, since)).toBe(status)
})

test('lists of tools are replayed whole, and a prompt is not', () => {
  const line = '--allow-tool write shell -i hello --deny-url=a.example --available-tools'
  expect(copilot.resume(resumeRequest(line, { id, store: null })).args.join(' ')).toBe(
    `--allow-tool write shell --deny-url=a.example --available-tools --resume=${id}`,
  )
})

test("a repository's setting turns hooks off, and the user's does not", () => {
  const [cwd, off] = [scratchFolder(), '// Mine\n{"disableAllHooks": true}']
  const launch = { ...invocation('', { COPILOT_HOME: cwd }), cwd }
  put(join(cwd, 'settings.json'), off)
  expect(copilot.hooksSilenced(launch)).toBeNull()
  const settings = put(join(cwd, '.github/copilot/settings.json'), off)
  expect(copilot.hooksSilenced(launch)).toContain(settings)
})

describe('the store', () => {
  test.each(Object.keys(DAMAGE))('%s costs no message', async (kind) => {
    const store = storeWith(DAMAGE[kind](log))
    expect(await copilot.findSession({ id, store }, {})).toMatchObject({ title: 'Tusks' })
    const [session] = history.scan(store).sessions
    const entries = [...history.read(session, 0)].flatMap((step) => step.entries ?? [])
    expect(entries.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual([
      'remember walrus',
      'NEST',
      'SUBA',
      'remember zed',
      'FAIL',
    ])
  })

  test('a session without a turn is missing', async () => {
    const store = storeWith(log.split('\n')[0])
    expect(await copilot.findSession({ id, store }, {})).toMatchObject({ kind: 'missing' })
  })
})

describe('locks', () => {
  const processes = [
    processInfo(10, 'node /bin/copilot'),
    processInfo(11, '/lib/copilot'),
    processInfo(12, '/lib/copilot -p x'),
  ]
  const lock = (store, session, pid) =>
    put(join(store, 'session-state', session, `inuse.${pid}.lock`), '')
  const observe = async (store, terminalTitle = '') =>
    (await observeSession({ processes, terminalTitle, env: { COPILOT_HOME: store } }))?.id

  test('a nested run is passed over, and the title chooses among open sessions', async () => {
    const store = storeWith()
    lock(store, id, 11)
    lock(store, other, 12)
    expect(await observe(store)).toBe(id)
    lock(store, other, 11)
    expect(await observe(store)).toBeUndefined()
    expect(await observe(store, 'Tusks - GitHub Copilot')).toBe(id)
    expect(await observe(store, 'GitHub Copilot')).toBe(other)
  })

  test('one from before the boot, or whose pid is now another program, holds nothing', async () => {
    const store = storeWith()
    const file = lock(store, id, 11)
    expect(await findHolders({ id, store }, {}, processes)).toEqual([11])
    expect(await findHolders({ id, store }, {}, [processInfo(11, 'vim')])).toEqual([])
    utimesSync(file, 1, 1)
    expect(await findHolders({ id, store }, {}, processes)).toEqual([])
  })
})
