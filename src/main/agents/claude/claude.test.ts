import { mkdirSync, readFileSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { SessionLookup } from '../descriptor'
import {
  DAMAGE,
  fixture,
  invocation,
  processInfo,
  put,
  resumeRequest,
  scratchFolder,
  words,
} from '../test-support'
import { claude } from './descriptor'
import { storeVariables } from './store'
import { interpret } from './transcript'

const ID = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const SESSION = { id: ID, store: '/home/user/.claude' }
const HOOKS = JSON.parse(fixture('claude', 'hooks.json'))

describe('arguments', () => {
  test.each([
    ['', 'conversation'],
    ['--model mcp', 'conversation'],
    ['-cw fix', 'conversation'],
    ['--plugin-dir x mcp list', 'other'],
    ['-cp hello', 'other'],
    ['--version', 'other'],
    ['--bg hello', 'other'],
  ])('"%s" is %s', (line, kind) => {
    expect(claude.classify(words(line))).toBe(kind)
  })

  test.each([
    ['--model opus hello', '--model opus'],
    ['--add-dir a b -c', '--add-dir a b'],
    ['--add-dir=a hello', '--add-dir=a'],
    ['-cd -w topic --tmux=classic', '-d'],
    ['--verbose -- --model', '--verbose'],
    ['--effort', ''],
  ])('"%s" resumes with "%s"', (line, kept) => {
    const args = [...words(kept), '--resume', ID]
    expect(claude.resume(resumeRequest(line, SESSION))).toEqual({ args, env: {} })
  })

  test('an unknown flag goes, and is named, when its value could be a prompt', () => {
    const parts = claude.resume(resumeRequest('--new-switch --new=1 --unclear hello', null))
    expect(parts).toEqual({ args: ['--new-switch', '--new=1'], env: {}, dropped: ['--unclear'] })
  })

  test('the session, not the environment, decides the store', () => {
    const { env } = invocation('', { CLAUDE_CONFIG_DIR: '/srv/other' })
    const custom = claude.resume(resumeRequest('', { id: ID, store: '/srv/work' }, { env }))
    expect(custom.env).toEqual({ CLAUDE_CONFIG_DIR: '/srv/work' })
    expect(claude.resume(resumeRequest('', SESSION, { env })).unset).toEqual(['CLAUDE_CONFIG_DIR'])
  })

  test('a fork or a search term asks for no session', () => {
    expect(claude.requestedSession(words(`-r ${ID} --fork-session`))).toBeNull()
    expect(claude.requestedSession(words('-r login'))).toBeNull()
  })

  test('both ways of skipping permission prompts can be withdrawn', () => {
    const line = '--permission-mode bypassPermissions --dangerously-skip-permissions --ide'
    expect(claude.bypassFlag(words(line))).toBe('--permission-mode bypassPermissions')
    expect(claude.resume(resumeRequest(line, null, { keepBypass: false })).args).toEqual(['--ide'])
  })
})

describe('hooks', () => {
  test.each([
    ['SessionStart.startup', { claim: 'startup', status: 'idle' }],
    ['SessionStart.resume', { claim: 'resume', hadTurn: true, status: 'idle', title: 'my name' }],
    [
      'UserPromptSubmit',
      {
        claim: 'prompt',
        startsTurn: true,
        hadTurn: true,
        status: 'working',
        prompt: 'CENV',
        bypassesPermissions: false,
      },
    ],
    [
      'PermissionRequest',
      {
        status: 'waiting',
        question: expect.objectContaining({ canAnswer: true }),
        bypassesPermissions: false,
      },
    ],
    [
      'PostToolUse',
      {
        status: 'working',
        settles: claude.readEvent(HOOKS.PermissionRequest).question.key,
        bypassesPermissions: false,
      },
    ],
    [
      'StopFailure',
      {
        status: 'idle',
        outcome: 'failed',
        failure: { message: 'API Error: 400 The mock model refused.' },
      },
    ],
  ])('%s', (name, reading) => {
    expect(claude.readEvent(HOOKS[name])).toEqual({ session: SESSION, ...reading })
  })

  test('subagents, changes of session and unsafe ids say nothing', () => {
    const start = HOOKS['SessionStart.startup']
    const payloads = [
      { ...HOOKS.UserPromptSubmit, agent_id: 'a1' },
      HOOKS['SessionEnd.clear'],
      { ...start, session_id: '--continue' },
      { ...start, hook_event_name: 'constructor' },
      null,
    ]
    expect(payloads.map(claude.readEvent)).toEqual(payloads.map(() => null))
  })

  test('status 0 is a quit only with the reason for one', () => {
    expect(claude.judgeExit({ status: 0, endReason: 'prompt_input_exit' })).toBe('quit')
    expect(claude.judgeExit({ status: 0, endReason: 'other' })).toBe('died')
    expect(claude.judgeExit({ status: 137, endReason: null })).toBe('died')
  })

  test('the plugin is written once, and again when the command changes', async () => {
    const request = { ...invocation(''), folder: scratchFolder(), forwardCommand: 'forward one' }
    const file = join(request.folder, 'plugin', 'hooks', 'hooks.json')
    await claude.attach(request)
    const first = statSync(file).ino
    await claude.attach(request)
    expect(statSync(file).ino).toBe(first)
    await claude.attach({ ...request, forwardCommand: 'forward two' })
    expect(readFileSync(file, 'utf8')).toContain('forward two')
  })

  test('what silences them is named', () => {
    const HOME = scratchFolder()
    expect(claude.hooksSilenced(invocation('', { HOME }))).toBeNull()
    expect(claude.hooksSilenced(invocation('--bare', { HOME }))).toContain('--bare')
    const settings = put(join(HOME, '.claude', 'settings.json'), '{"disableAllHooks": true}')
    expect(claude.hooksSilenced(invocation('', { HOME }))).toContain(settings)
    const overridden = invocation('--settings {"disableAllHooks":false}', { HOME })
    expect(claude.hooksSilenced(overridden)).toBeNull()
  })
})

describe('store', () => {
  const transcript = fixture('claude', 'transcript.jsonl')
  const fileIn = (store: string): string => join(store, 'projects', '-elsewhere', `${ID}.jsonl`)
  const lookUp = (store: string): Promise<SessionLookup> =>
    claude.findSession({ id: ID, store }, {})

  test.each(Object.entries(DAMAGE))('finds a transcript with %s', async (_name, damage) => {
    const store = scratchFolder()
    put(fileIn(store), damage(transcript))
    expect(await lookUp(store)).toEqual({
      kind: 'found',
      session: { id: ID, store },
      title: 'my name',
    })
  })

  test('finds a transcript that is too large to read', async () => {
    const store = scratchFolder()
    truncateSync(put(fileIn(store), transcript), 8 * 1024 ** 3)
    expect((await lookUp(store)).kind).toBe('found')
  })

  test('a transcript without messages is missing', async () => {
    const store = scratchFolder()
    expect(await lookUp(store)).toEqual({ kind: 'missing', searched: join(store, 'projects') })
    put(fileIn(store), '{"type":"custom-title","customTitle":"empty"}\n')
    expect((await lookUp(store)).kind).toBe('missing')
  })

  test('one that cannot be read is not called missing', async () => {
    const store = scratchFolder()
    mkdirSync(fileIn(store), { recursive: true })
    expect((await lookUp(store)).kind).toBe('unreadable')
  })

  test('a holder is a live process with the start time on record', async () => {
    const store = scratchFolder()
    for (const pid of [10, 11, 12]) {
      const entry = { pid, sessionId: ID, procStart: '100' }
      put(join(store, 'sessions', `${pid}.json`), JSON.stringify(entry))
    }
    const live = [processInfo(10, 'claude'), processInfo(11, 'claude', { started: '999' })]
    expect(await claude.findHolders({ id: ID, store }, {}, live)).toEqual([10])
  })
})

test("a prompt typed in mid-turn is the user's, and the notice of an interruption is not", () => {
  const queued = (prompt, commandMode) => ({
    type: 'attachment',
    attachment: { type: 'queued_command', commandMode, prompt },
  })
  const notice = { type: 'user', message: { content: '[Request interrupted by user]' } }
  const roles = (line) => interpret(line)?.entries.map(({ role, text }) => `${role}: ${text}`)
  expect(roles(queued('and the docs', 'prompt'))).toEqual(['user: and the docs'])
  expect(roles(queued([{ type: 'text', text: 'see this' }]))).toEqual(['user: see this'])
  expect(roles(queued('A task has ended.', 'task-notification'))).toBeUndefined()
  expect(roles(notice)).toEqual(['note: [Request interrupted by user]'])
})

test('a resume keeps the spelling of CLAUDE_CONFIG_DIR while it names the same store', () => {
  const place = { cwd: '/work', env: { HOME: '/home/user', CLAUDE_CONFIG_DIR: '/accounts//work/' } }
  expect(storeVariables('/accounts/work', place).env.CLAUDE_CONFIG_DIR).toBe('/accounts//work/')
  expect(storeVariables('/accounts/other', place).env.CLAUDE_CONFIG_DIR).toBe('/accounts/other')
})
