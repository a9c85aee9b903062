import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import {
  fixture,
  invocation,
  processInfo,
  put,
  resumeRequest,
  scratchFolder,
  words,
} from '../test-support'
import { hermes } from './descriptor'

const ID = '20261225_055828_a9ec38'
const SESSION = { id: ID, store: '/home/user/.hermes' }
const HOOKS = JSON.parse(fixture('hermes', 'hooks.json'))

describe('arguments', () => {
  test.each([
    ['', 'conversation'],
    ['-p work chat --cli', 'conversation'],
    ['-c my old chat', 'conversation'],
    ['chat --tui -q hello', 'conversation'],
    ['chat -q hello', 'other'],
    ['chat --tui --cli --que hello', 'other'],
    ['-z hello', 'other'],
    ['sessions list', 'other'],
    ['from-a-plugin', 'other'],
    ['gateway', 'service'],
    ['-p work gateway run -q --replace', 'service'],
    ['gateway --accept-hooks stop', 'other'],
    ['gateway run --help', 'other'],
  ])('"%s" is %s', (line, kind) => {
    expect(hermes.classify(words(line))).toBe(kind)
  })

  test.each([
    ['', '--tui'],
    ['chat --cli --query hello -m fast', '--tui -m fast'],
    ['-wmfast -r my old name', '--tui -mfast'],
    ['-s a chat --max-turns 5', 'chat --tui -s a --max-turns 5'],
    ['chat --reasoning high', '--tui --reasoning high'],
    ['chat --novel high', 'chat --tui --novel high'],
    ['-p stale --work', '--tui'],
  ])('"%s" resumes with "%s"', (line, kept) => {
    const args = words(`-p default ${kept} --resume ${ID}`)
    expect(hermes.resume(resumeRequest(line, SESSION))).toEqual({ args, env: {} })
  })

  test.each([
    ['/home/user/.hermes/profiles/work', '-p work', {}],
    ['/srv/hermes', '-p default', { HERMES_HOME: '/srv/hermes' }],
    ['/srv/hermes/profiles/work', '-p work', { HERMES_HOME: '/srv/hermes' }],
    ['/home/user/.hermes/odd', '', { HERMES_HOME: '/home/user/.hermes/odd' }],
  ])('a session in %s resumes there', (store, profile, env) => {
    const parts = hermes.resume(resumeRequest('', { id: ID, store }))
    expect(parts).toEqual({ args: words(`${profile} --tui --resume ${ID}`), env })
    expect(hermes.storeOf(invocation(parts.args.join(' '), parts.env))).toBe(store)
  })

  test('the active profile counts only when nothing else names one', () => {
    const HERMES_HOME = scratchFolder()
    put(join(HERMES_HOME, 'active_profile'), 'work\n')
    const other = join(HERMES_HOME, 'profiles', 'other')
    expect(hermes.storeOf(invocation('', { HERMES_HOME }))).toBe(join(HERMES_HOME, 'profiles/work'))
    expect(hermes.storeOf(invocation('-p default', { HERMES_HOME }))).toBe(HERMES_HOME)
    expect(hermes.storeOf(invocation('', { HERMES_HOME: other }))).toBe(other)
  })

  test('the TUI is kept from the active profile only when it would stray there', async () => {
    const HERMES_HOME = scratchFolder()
    const variablesFor = async (line: string): Promise<string[]> => {
      const request = { ...invocation(line, { HERMES_HOME }), folder: '', forwardCommand: '' }
      return Object.keys((await hermes.attach(request)).env)
    }
    expect(await variablesFor('-p default')).toEqual([])
    put(join(HERMES_HOME, 'active_profile'), 'work\n')
    expect(await variablesFor('-p default')).toEqual(['HERMES_S6_SUPERVISED_CHILD'])
    expect(await variablesFor('-p other')).toEqual([])
  })
})

describe('events', () => {
  test.each([
    ['opened', { claim: 'open', status: 'idle' }],
    [
      'prompt',
      {
        claim: 'prompt',
        startsTurn: true,
        hadTurn: true,
        status: 'working',
        prompt: 'remember a1',
      },
    ],
    ['waiting', { status: 'waiting' }],
    ['idle', { status: 'idle' }],
  ])('%s', (name, reading) => {
    expect(hermes.readEvent(HOOKS[name])).toEqual({ session: SESSION, ...reading })
  })

  test.each([{ session_id: 'bg_ebfd8c' }, { session_id: '--yolo' }, { home: '.hermes' }])(
    'one with %o is refused',
    (change) => {
      expect(hermes.readEvent({ ...HOOKS.prompt, ...change })).toBeNull()
    },
  )
})

describe('store', () => {
  const idOf = (serial: number): string => `20261225_060000_00000${serial}`

  interface Row {
    parent?: number
    ended?: string
    config?: string
    isEmpty?: boolean
  }

  async function tipOf(rows: Row[]): Promise<number | string> {
    const store = scratchFolder()
    const database = new Sqlite(join(store, 'state.db')).exec(fixture('hermes', 'schema.sql'))
    const addSession = database.prepare(`INSERT INTO sessions
      (id, source, started_at, parent_session_id, end_reason, ended_at, model_config)
      VALUES (?, 'tui', ?, ?, ?, ?, ?)`)
    const addMessage = database.prepare(
      "INSERT INTO messages (session_id, role, timestamp) VALUES (?, 'user', ?)",
    )
    rows.forEach(({ parent, ended, config, isEmpty }, serial) => {
      const parentId = parent === undefined ? null : idOf(parent)
      addSession.run(idOf(serial), serial, parentId, ended, ended ? serial : null, config)
      if (!isEmpty) addMessage.run(idOf(serial), serial)
    })
    database.close()
    const lookup = await hermes.findSession({ id: idOf(0), store }, {})
    return lookup.kind === 'found' ? Number(lookup.session.id.at(-1)) : lookup.kind
  }

  const compressed = { ended: 'compression' }
  test.each<[string, Row[], number | string]>([
    ['two compressions', [compressed, { parent: 0, ...compressed }, { parent: 1 }], 2],
    ['a delegate', [{}, { parent: 0, config: '{"_delegate_from":"x"}' }], 0],
    ['a branch', [compressed, { parent: 0 }, { parent: 0, config: '{"_branched_from":"x"}' }], 1],
    ['a closed sibling', [compressed, { parent: 0 }, { parent: 0, ended: 'ws_orphan_reap' }], 1],
    ['a successor that is still empty', [compressed, { parent: 0, isEmpty: true }], 0],
    ['a damaged model_config', [compressed, { parent: 0, config: '{' }], 1],
    ['a loop', [{ parent: 0 }], 0],
    ['no messages', [{ isEmpty: true }], 'missing'],
    ['no row', [], 'missing'],
  ])('the tip with %s', async (_name, rows, tip) => {
    expect(await tipOf(rows)).toBe(tip)
  })

  test('an absent database is missing; a damaged one is unreadable', async () => {
    const session = { id: ID, store: scratchFolder() }
    expect((await hermes.findSession(session, {})).kind).toBe('missing')
    put(join(session.store, 'state.db'), 'not a database, though long enough to be one')
    expect((await hermes.findSession(session, {})).kind).toBe('unreadable')
  })
})

describe('processes', () => {
  test('a backend holds the sessions of its helpers, and an orphaned helper holds none', async () => {
    const helper = `python -m tui_gateway.slash_worker --session-key ${ID}`
    const processes = [
      processInfo(1, 'init', { parent: 0 }),
      processInfo(10, 'python -m tui_gateway.entry'),
      processInfo(11, helper, { parent: 10 }),
      processInfo(12, helper),
    ]
    expect(await hermes.findHolders(SESSION, {}, processes)).toEqual([10])
  })

  test("Hermes's own stop is used only for the gateway that it would stop", () => {
    const gateway = invocation('gateway run', { HERMES_HOME: scratchFolder() })
    const tree = [processInfo(10, 'hermes gateway run')]
    const record = join(hermes.storeOf(gateway), 'gateway.pid')
    expect(hermes.stopMethod(gateway, tree).kind).toBe('signal')
    put(record, '{"pid": 99}')
    expect(hermes.stopMethod(gateway, tree).kind).toBe('signal')
    put(record, '{"pid": 10}')
    const argv = words('agent -p default gateway stop')
    expect(hermes.stopMethod(gateway, tree)).toEqual({ kind: 'command', argv })
  })

  test('with a worktree it gets no chance to clean up', () => {
    expect(hermes.stopMethod(invocation('--cli -w'))).toEqual({ kind: 'kill' })
  })
})
