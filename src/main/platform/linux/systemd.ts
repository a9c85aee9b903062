// The boot service on Linux: a unit of the user's own systemd.
import { createHash } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { readIfPresent, writePrivateFile } from '../../base/files'
import type { ServicePlan, ServiceReport, UserService } from '../contract/startup'
import {
  parseProperties,
  requireSuccess,
  runTool,
  STOP_LIMIT_SECONDS,
  type ToolResult,
} from '../posix/service-tools'
import { loginWarnings, readLoginPolicy, tryToLinger } from './logind'
import { systemdUnit } from './systemd-unit'

function thisMachine(): string {
  const id = readIfPresent('/etc/machine-id')?.toString().trim() ?? ''
  return /^[0-9a-f]{32}$/.test(id) ? id : hostname()
}

export class SystemdService implements UserService {
  private readonly machine = thisMachine()
  private readonly name: string
  private readonly folder: string
  private readonly file: string
  private readonly runtimeFolder: string

  constructor(private readonly plan: ServicePlan) {
    const { account } = plan
    // One unit for each machine and state folder, so that none changes or removes another's.
    const key = `${this.machine} ${plan.key}`
    this.name = `reprise-${createHash('sha256').update(key).digest('hex').slice(0, 8)}.service`
    // Not XDG_CONFIG_HOME: a shell's profile sets that, and the manager never reads the profile.
    this.folder = join(account.homedir, '.config/systemd/user')
    this.file = join(this.folder, this.name)
    this.runtimeFolder = process.env.XDG_RUNTIME_DIR || `/run/user/${account.uid}`
  }

  async report(): Promise<ServiceReport> {
    const [unit, policy] = await Promise.all([
      this.show(),
      readLoginPolicy(this.plan.account.username),
    ])
    const isEnabled = unit?.UnitFileState === 'enabled' && existsSync(this.file)
    const service = isEnabled ? 'installed' : unit ? 'absent' : 'unsupported'
    return { service, warnings: loginWarnings(policy, service, unit?.SubState === 'running') }
  }

  async install(): Promise<void> {
    if (!(await this.show())) {
      throw new Error(
        'systemd is not running a service manager for you. If this machine uses systemd, run ' +
          `"sudo loginctl enable-linger ${this.plan.account.username}" and try again. Otherwise have ` +
          'it run "reprise host start" at boot',
      )
    }
    writePrivateFile(this.file, systemdUnit(this.plan.host, this.machine), 0o644)
    // By path, which also serves a manager that looks for units elsewhere. This reloads it too.
    requireSuccess(await this.systemctl('enable', this.file))
    await tryToLinger(this.plan.account.username)
  }

  async uninstall(): Promise<void> {
    const unit = readIfPresent(this.file)
    if (!unit) return
    // A host that it is running keeps its planned stop, from a copy that goes with the manager.
    if (await this.isRunning()) {
      writePrivateFile(join(this.runtimeFolder, 'systemd/user', this.name), unit, 0o644)
    }
    await this.systemctl('disable', '--no-reload', this.name)
    // By hand as well, for when there is no manager to ask.
    rmSync(join(this.folder, 'default.target.wants', this.name), { force: true })
    rmSync(this.file, { force: true })
    await this.systemctl('daemon-reload')
  }

  async start(): Promise<boolean> {
    if (!existsSync(this.file) || (await this.show())?.UnitFileState !== 'enabled') return false
    const { lingers, killsAtLogout } = await readLoginPolicy(this.plan.account.username)
    // Here the service would end at logout, and a detached host would not.
    if (!lingers && !killsAtLogout) return false
    await this.systemctl('reset-failed', this.name)
    return (await this.systemctl('start', this.name)).ok
  }

  async isRunning(): Promise<boolean> {
    return (await this.show())?.SubState === 'running'
  }

  /** Null when there is no manager to ask. */
  private async show(): Promise<Record<string, string> | null> {
    const asked = await this.systemctl('show', '--property=UnitFileState,SubState', this.name)
    const unit = parseProperties(asked.output)
    return asked.ok && unit.SubState ? unit : null
  }

  private systemctl(verb: string, ...args: string[]): Promise<ToolResult> {
    return runTool('systemctl', ['--user', verb, ...args], {
      // Unset under cron, su, and an sshd without PAM.
      env: { XDG_RUNTIME_DIR: this.runtimeFolder },
      // A start waits for a stop that is under way.
      limitSeconds: verb === 'start' ? STOP_LIMIT_SECONDS : undefined,
    })
  }
}
