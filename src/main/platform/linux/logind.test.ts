// logind's policy, which no test machine can run for real.
import { expect, test } from 'vitest'
import { parseProperties } from '../posix/service-tools'
import { killsAtLogout, loginWarnings } from './logind'

test.each([
  ['', 'dev', false],
  ['KillUserProcesses=no', 'dev', false],
  ['KillUserProcesses=yes', 'dev', true],
  ['KillUserProcesses=yes', 'root', false],
  ['KillExcludeUsers=ann dev\nKillUserProcesses=yes', 'dev', false],
  ['KillOnlyUsers=ann\nKillUserProcesses=yes', 'dev', false],
  ['KillOnlyUsers=dev\nKillUserProcesses=no', 'dev', true],
])('with %j, a logout kills the processes of %s: %s', (output, user, kills) => {
  expect(killsAtLogout(user, parseProperties(output))).toBe(kills)
})

test('where a logout kills, the warning lists only the steps that are left', () => {
  const policy = { user: 'dev', lingers: false, killsAtLogout: true }
  expect(loginWarnings(policy, 'absent', false).at(-1)).toContain(
    'Run "sudo loginctl enable-linger dev", then "reprise host install", then "reprise host restart".',
  )
  const lingering = { ...policy, lingers: true }
  expect(loginWarnings(lingering, 'installed', false)).toEqual([
    expect.stringContaining('KillUserProcesses. Run "reprise host restart".'),
  ])
  expect(loginWarnings(lingering, 'installed', true)).toEqual([])
})
