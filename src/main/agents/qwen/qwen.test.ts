import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  DAMAGE,
  fixture,
  invocation,
  processInfo,
  put,
  scratchFolder,
  words,
} from '../test-support'
import { qwen } from './descriptor'

const { history } = qwen
const HOOKS = JSON.parse(fixture('qwen', 'hooks.json'))
const TRANSCRIPT = fixture('qwen', 'transcript.jsonl')
const id = HOOKS.start.session_id
const CWD = '/home/user/project'

function storeWith(text = TRANSCRIPT) {
  const store = scratchFolder()
  const project = join(store, 'projects/-home-user-project')
  return { id, store, project, file: put(join(project, 'chats', `${id}.jsonl`), text) }
}

test('only a start or a typed prompt claims the pane', () => {
  expect(qwen.readEvent(HOOKS.start)).toEqual({
    session: { id, store: '/home/user/.qwen' },
    claim: 'startup',
    bypassesPermissions: true,
    cwd: CWD,
  })
  expect(qwen.readEvent(HOOKS.prompt)).toMatchObject({ claim: 'prompt', prompt: 'remember walrus' })
  expect(qwen.readEvent(HOOKS.toolResults)).not.toHaveProperty('claim')
  expect(qwen.readEvent(HOOKS.idle)).toMatchObject({ status: 'idle' })
  expect(qwen.readEvent(HOOKS.subagentTool)).toBeNull()
  expect(qwen.readEvent({ ...HOOKS.idle, cwd: '/srv' })).not.toHaveProperty('cwd')
})

test.each([
  ['fix it', 'other'],
  ['-p hello', 'other'],
  ['sessions list', 'other'],
  ['-i fix it', 'conversation'],
  ['--yolo false', 'conversation'],
  ['--add-dir one two', 'conversation'],
])('qwen %s is %s', (line, kind) => {
  expect(qwen.classify(words(line))).toBe(kind)
})

describe('hooks', () => {
  const attach = async (defaults, folder = scratchFolder()) => {
    const launch = invocation('', { QWEN_CODE_SYSTEM_DEFAULTS_PATH: defaults })
    const { env } = await qwen.attach({ ...launch, folder, forwardCommand: 'post', resources: '' })
    return env.QWEN_CODE_SYSTEM_DEFAULTS_PATH
  }

  test("the user's own defaults are carried over, and Reprise's hook is added once", async () => {
    const text =
      '\uFEFF// Mine\n{"ui":{"theme":"x"},"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}'
    const own = put(join(scratchFolder(), 'defaults.json'), text)
    const merged = JSON.parse(readFileSync(await attach(await attach(own)), 'utf8'))
    expect(merged.ui).toEqual({ theme: 'x' })
    expect(merged.hooks.SessionStart.map(({ hooks }) => hooks[0].command)).toEqual(['mine', 'post'])
    expect(readFileSync(own, 'utf8')).toBe(text)
  })

  test('defaults that do not parse are reported, not replaced', async () => {
    const own = put(join(scratchFolder(), 'defaults.json'), '{"ui":')
    await expect(attach(own)).rejects.toThrow(own)
  })

  test('what turns them off is named', () => {
    const HOME = scratchFolder()
    const silenced = (line) => qwen.hooksSilenced(invocation(line, { HOME }))
    expect(silenced('--bare=false')).toBeNull()
    expect(silenced('--safe-mode')).toContain('--safe-mode')
    expect(silenced('--chat-recording false')).toContain('saving no conversation')
    const settings = put(join(HOME, '.qwen/settings.json'), '{"disableAllHooks":true}')
    expect(silenced('')).toContain(settings)
  })
})

describe('the store', () => {
  test('a session is found only from its own folder, and only with a turn', async () => {
    const session = storeWith()
    expect(await qwen.findSession(session, {}, CWD)).toMatchObject({
      kind: 'found',
      title: 'Tusks',
    })
    expect(await qwen.findSession(session, {}, '/srv')).toMatchObject({ kind: 'missing' })
    const titleOnly = storeWith(TRANSCRIPT.trim().split('\n').at(-1))
    expect(await qwen.findSession(titleOnly, {})).toMatchObject({ kind: 'missing' })
  })

  test.each(Object.entries(DAMAGE))(
    '%s loses no turn, nor does a rename',
    async (_name, damage) => {
      const session = storeWith(damage(TRANSCRIPT))
      await history.rename(session, 'Ivory', invocation(''))
      expect(await qwen.findSession(session, {})).toMatchObject({ kind: 'found', title: 'Ivory' })
      const lastOf = (text) => JSON.parse(text.trim().split('\n').at(-1))
      expect(lastOf(readFileSync(session.file, 'utf8')).parentUuid).toBe(lastOf(TRANSCRIPT).uuid)
      const roles = [...history.read(history.scan(session.store).sessions[0], 0)]
        .flatMap(({ entries }) => entries.map(({ role }) => role))
        .filter((role) => role !== 'note')
      expect(roles).toEqual(words('user assistant user tool tool assistant'))
    },
  )

  test('a subagent has its parent, and is copied and removed with it', async () => {
    const session = storeWith()
    const child = put(join(session.project, 'subagents', id, 'agent-one.jsonl'), TRANSCRIPT)
    const copy = scratchFolder()
    history.copy(session, copy)
    await history.remove(session, [id], invocation(''))
    expect(existsSync(child)).toBe(false)
    expect(history.scan(copy).sessions).toMatchObject([{ ids: [id] }, { facts: { parentId: id } }])
  })

  test('a registration counts only for the process that made it', async () => {
    const session = storeWith()
    for (const pid of [7, 8]) {
      const entry = JSON.stringify({ pid, sessionId: id, procStart: 'boot:100' })
      put(join(session.store, 'sessions', `${pid}.json`), entry)
    }
    const live = [processInfo(7, 'node qwen'), processInfo(8, 'node qwen', { started: '2100' })]
    expect(await qwen.findHolders(session, { HOME: session.store }, live)).toEqual([7])
  })
})
