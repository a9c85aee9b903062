// The boot service on macOS: a launchd agent, which runs from the user's desktop login.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writePrivateFile } from '../../base/files'
import {
  type Launch,
  NO_SERVICE_WARNING,
  type ServicePlan,
  type ServiceReport,
  type UserService,
} from '../contract/startup'
import { runTool, STOP_LIMIT_SECONDS } from '../posix/service-tools'

const NO_AUTOMATIC_LOGIN_WARNING =
  "After a reboot, agents stay down until you log in at this Mac's screen or connect. Turn on " +
  'automatic login in System Settings, under Users & Groups.'

function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

export function launchdPlist(label: string, { argv, env }: Launch, home: string): string {
  const string = (text: string): string => `<string>${escapeXml(text)}</string>`
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${string(value)}`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key><array>${argv.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.join('')}</dict>
  <key>WorkingDirectory</key>${string(home)}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ExitTimeOut</key><integer>${STOP_LIMIT_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`
}

export class LaunchdService implements UserService {
  private readonly label: string
  private readonly file: string
  private readonly domain: string
  private readonly target: string

  constructor(private readonly plan: ServicePlan) {
    const { account } = plan
    this.label = `reprise.host.${plan.key}`
    this.file = join(account.homedir, 'Library/LaunchAgents', `${this.label}.plist`)
    this.domain = `gui/${account.uid}`
    this.target = `${this.domain}/${this.label}`
  }

  async report(): Promise<ServiceReport> {
    if (!existsSync(this.file)) return { service: 'absent', warnings: [NO_SERVICE_WARNING] }
    const setting = ['read', '/Library/Preferences/com.apple.loginwindow', 'autoLoginUser']
    const logsIn = (await runTool('defaults', setting)).output.trim() === this.plan.account.username
    return { service: 'installed', warnings: logsIn ? [] : [NO_AUTOMATIC_LOGIN_WARNING] }
  }

  async install(): Promise<void> {
    const plist = launchdPlist(this.label, this.plan.host, this.plan.account.homedir)
    writePrivateFile(this.file, plist, 0o644)
    // Undoes an earlier `launchctl disable`. With nobody at the screen there is no domain to ask.
    await runTool('launchctl', ['enable', this.target])
    await this.unloadIfIdle()
  }

  async uninstall(): Promise<void> {
    rmSync(this.file, { force: true })
    await this.unloadIfIdle()
  }

  async start(): Promise<boolean> {
    if (!existsSync(this.file)) return false
    // Fails when the agent is already loaded, which is as good.
    await runTool('launchctl', ['bootstrap', this.domain, this.file])
    return (await runTool('launchctl', ['kickstart', this.target])).ok
  }

  async isRunning(): Promise<boolean> {
    return /^\s*pid = \d+$/m.test((await runTool('launchctl', ['print', this.target])).output)
  }

  /** launchd keeps the definition that it loaded, but unloading would stop a running host. */
  private async unloadIfIdle(): Promise<void> {
    if (!(await this.isRunning())) await runTool('launchctl', ['bootout', this.target])
  }
}
