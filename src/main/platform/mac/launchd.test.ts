import { expect, test } from 'vitest'
import { launchdPlist } from './launchd'

test("launchd's file escapes paths", () => {
  const launch = { argv: ['/R&D/<new>/reprise', 'host'], env: { REPRISE_HOME: '/a&b' } }
  const plist = launchdPlist('reprise.host.1', launch, '/Users/dev')
  expect(plist).toContain('<string>/R&amp;D/&lt;new&gt;/reprise</string><string>host</string>')
  expect(plist).toContain('<key>REPRISE_HOME</key><string>/a&amp;b</string>')
})
