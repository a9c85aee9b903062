import { expect, test } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { applyRecorded, recordEnvironment } from './variables'

const login = {
  PATH: '/usr/bin',
  HOME: '/home/user',
  HTTP_PROXY: 'proxy',
  CLAUDE_CONFIG_DIR: '/work-store',
}
const record = (actual) =>
  recordEnvironment({ agent: AGENTS.claude, actual, login, given: login, salt: 'salt' })

test('a launch records what differs, its store, and what was unset', () => {
  const { HTTP_PROXY: _unset, ...rest } = login
  const actual = { ...rest, PATH: '/state/reprise-shims:/nvm/bin:/usr/bin', FLAVOUR: 'salt' }
  expect(record(actual)).toEqual({
    env: {
      PATH: '/nvm/bin:/usr/bin',
      FLAVOUR: 'salt',
      CLAUDE_CONFIG_DIR: '/work-store',
      HTTP_PROXY: null,
    },
    secrets: [],
  })
})

test("variables of one login, of a parent agent or of Reprise's own are never recorded", () => {
  const passing = [
    'SSH_AUTH_SOCK',
    'DISPLAY',
    'PWD',
    'TERMINAL_CWD',
    'CLAUDECODE',
    'ELECTRON_RUN_AS_NODE',
    'REPRISE_SHELL',
    'STARSHIP_SESSION_KEY',
  ]
  const actual = { ...login, ...Object.fromEntries(passing.map((name) => [name, 'some-value'])) }
  expect(record(actual)).toEqual(record(login))
})

test('secrets are named and not stored', () => {
  const recorded = record({ ...login, ANTHROPIC_API_KEY: 'work-key', GH_TOKEN: 'gh-key' })
  expect(recorded.secrets).toEqual([
    { name: 'ANTHROPIC_API_KEY', fingerprint: expect.stringMatching(/^[0-9a-f]{6}$/) },
    { name: 'GH_TOKEN', fingerprint: null },
  ])
  expect(JSON.stringify(recorded)).not.toContain('-key')
})

test("a recorded PATH goes before the new login's", () => {
  expect(
    applyRecorded({ PATH: '/new:/usr/bin', A: '1' }, { PATH: '/nvm:/usr/bin', A: null }),
  ).toEqual({ PATH: '/nvm:/usr/bin:/new' })
})
