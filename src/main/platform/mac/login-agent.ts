// Starting at login with arguments, which a login item cannot have.
import { rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { writePrivateFile } from '../../base/files'

const LABEL = 'app.reprise.login'

function plist(argv: string[]): string {
  const words = argv.map(
    (word) => `<string>${word.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`,
  )
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key><array>${words.join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`
}

/**
 * launchd reads the file at the next login.
 * @param argv null stops it from starting
 */
export function setLoginAgent(argv: string[] | null): void {
  const file = join(homedir(), 'Library', 'LaunchAgents', `${LABEL}.plist`)
  if (argv) writePrivateFile(file, plist(argv))
  else rmSync(file, { force: true })
}
