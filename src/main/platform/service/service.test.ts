// The parts that no test machine can run for real: logind's policy and launchd's file.
import { expect, test } from 'vitest'
import { launchdPlist } from './launchd'
import { killsAtLogout, loginWarnings } from './logind'
import { parseProperties } from './user-service'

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

test("launchd's file escapes paths", () => {
  const launch = { argv: ['/R&D/<new>/reprise', 'host'], env: { REPRISE_HOME: '/a&b' } }
  const plist = launchdPlist('reprise.host.1', launch, '/Users/dev')
  expect(plist).toContain('<string>/R&amp;D/&lt;new&gt;/reprise</string><string>host</string>')
  expect(plist).toContain('<key>REPRISE_HOME</key><string>/a&amp;b</string>')
})
