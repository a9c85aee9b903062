import { expect, test } from 'vitest'
import { recogniseAgent, splitEnvironment } from '../../agents/command-line'
import { DEFAULT_SETTINGS } from '../../server/settings/settings'
import { applyDifference } from '../environment/variables'
import { intentOf } from '../launch/intent'
import { recordLaunch } from '../launch/launch-record'
import { newPaneRecord } from '../store/records'
import { argvOf, plan, resumeRequestOf } from './plan'
import { isAllowedToRunAgain } from './run-again'

const ID = '3d6c4879-231d-4638-83f3-7f26de350acc'
const login = { HOME: '/home/user', PATH: '/usr/bin' }
const session = { id: ID, store: null, hadTurn: true, title: null, bypassesPermissions: null }

function planFor(
  line,
  { settings = {}, record = {}, facts = {}, launched = {}, now = login } = {},
) {
  const words = line.split(' ')
  const { env, argv } = splitEnvironment(words)
  const command = recogniseAgent(argv, {})
  const actual = applyDifference(login, env)
  const launch = recordLaunch({
    command,
    origin: 'host',
    cwd: '/app',
    actual,
    login,
    given: login,
    ...launched,
  })
  const stored = deepFreeze(newPaneRecord({ id: 'p', cwd: '/app', launch, session, ...record }))
  const all = { ...DEFAULT_SETTINGS, ...settings }
  const agent = {
    descriptor: command.agent,
    intent: intentOf(launch, command.agent, all, now),
    programFound: true,
    lookup: stored.session && { kind: 'found', session: { id: ID, store: null }, title: null },
    holder: null,
    keepPermissionBypass: all.keepPermissionBypass,
    ...facts,
  }
  agent.command = command.agent.resume(resumeRequestOf(stored, agent))
  const result = plan(stored, { folderProblem: null, force: false, agent })
  return { ...result, stored, line: result.invocation && argvOf(result.invocation).join(' ') }
}

function deepFreeze(value) {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(deepFreeze)
  return value
}

test('the launch is replayed through its known wrapper, without its prompt', () => {
  expect(planFor('npx -y @anthropic-ai/claude-code --model m hello').line).toBe(
    `npx -y @anthropic-ai/claude-code --model m --resume ${ID}`,
  )
})

test('an absent session blocks, unless it never had a turn', () => {
  const facts = { lookup: { kind: 'missing', searched: '/store' } }
  expect(planFor('claude', { facts })).toMatchObject({
    reason: 'session-missing',
    argv: ['claude', '--resume', ID],
  })
  const record = { session: { ...session, hadTurn: false } }
  expect(planFor('claude', { facts, record })).toMatchObject({ line: 'claude', session: null })
  const unreadable = { lookup: { kind: 'unreadable', cause: 'EIO' } }
  expect(planFor('claude', { facts: unreadable, record }).reason).toBe('session-missing')
})

test('the tip is resumed, not the recorded id', () => {
  const tip = ID.replace('3d', '4e')
  const facts = { lookup: { kind: 'found', session: { id: tip, store: null }, title: null } }
  expect(planFor('claude', { facts }).line).toBe(`claude --resume ${tip}`)
})

test('a secret argument is left out with its flag, and blocks only if it was the credential', () => {
  const other = planFor('claude --mcp-config {"token":"abc123"} --model m')
  expect(other).toMatchObject({
    line: `claude --model m --resume ${ID}`,
    warnings: [expect.stringContaining('--mcp-config')],
  })
  expect(planFor('claude --mcp-config {"token":"abc123"} b.json').line).toBe(
    `claude --mcp-config b.json --resume ${ID}`,
  )
  const own = planFor('claude --settings {"env":{"ANTHROPIC_API_KEY":"abc123"}}')
  expect(own.reason).toBe('secret-missing')
  expect(JSON.stringify([own.stored, other.stored])).not.toContain('abc123')
})

test('a secret in the command in settings is read from there again', () => {
  const line = 'env ANTHROPIC_API_KEY=abc123 claude'
  const options = { launched: { fromSettings: line.split(' ') } }
  const planned = planFor(line, {
    ...options,
    settings: { agents: { claude: { command: line.split(' ') } } },
  })
  expect(planned.invocation.env.ANTHROPIC_API_KEY).toBe('abc123')
  expect(JSON.stringify(planned.stored)).not.toContain('abc123')
  expect(planFor(line, options).reason).toBe('secret-missing')
})

test("the login's own key may be rotated, but not lost", () => {
  const withKey = (key) => ({ ...login, ANTHROPIC_API_KEY: key })
  const launched = { actual: withKey('first'), login: withKey('first') }
  expect(planFor('claude', { launched, now: withKey('second') }).kind).toBe('launch')
  expect(planFor('claude', { launched }).reason).toBe('secret-missing')
})

test('the setting can turn a permission bypass off', () => {
  const line = 'claude --dangerously-skip-permissions'
  expect(planFor(line).line).toBe(`${line} --resume ${ID}`)
  expect(planFor(line, { settings: { keepPermissionBypass: false } }).line).toBe(
    `claude --resume ${ID}`,
  )
})

test('an agent from a newer build is blocked, not started as something else', () => {
  const record = newPaneRecord({ id: 'p', cwd: '/app', launch: { agent: 'future' }, session })
  expect(plan(record, { folderProblem: null, agent: null, force: true })).toMatchObject({
    reason: 'not-resumable',
  })
})

test.each([
  ['npm run dev', 'npm run dev', true],
  ['/usr/bin/npm run dev', 'npm run dev', true],
  ['npm run dev --force', 'npm run dev', false],
  ['npm run dev --force', 'npm run *', true],
  ['npm publish', 'npm run *', false],
  ['serve --token <secret>', 'serve *', false],
])('running "%s" again under "%s" is allowed: %s', (command, allowed, expected) => {
  expect(isAllowedToRunAgain(command.split(' '), [allowed.split(' ')])).toBe(expected)
})
