// The boot service on Windows: a value of the user's own Run key, which needs no administrator.
import { existsSync, rmSync } from 'node:fs'
import { join, win32 } from 'node:path'
import { writePrivateFile } from '../../base/files'
import {
  NO_SERVICE_WARNING,
  type ServicePlan,
  type ServiceReport,
  type UserService,
} from '../contract/startup'
import { batchScript } from './path-command'
import type { UserRegistry } from './user-registry'

const RUN_KEY = String.raw`Software\Microsoft\Windows\CurrentVersion\Run`
/** Where the Startup apps page keeps its switches. An odd first byte means off. */
const SWITCHES_KEY = String.raw`Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
/** Windows does not run a longer value of the Run key. */
const MAX_COMMAND_LENGTH = 260
/** conhost quotes a word again only if it has a space, and a path with `&` needs its quotes. */
const SCRIPT_NAME = 'log on.cmd'

const LOG_ON_WARNING =
  "After a reboot, agents stay down until you log on at this PC's screen or start the host."
const SWITCHED_OFF_WARNING =
  'After a reboot, agents stay down, because the start at log-on is switched off in Startup apps. ' +
  'To switch it on, run "reprise host install".'

/** A headless conhost gives cmd a console that has no window at any time. */
function logOnCommand(script: string): string {
  const conhost = win32.join(process.env.SystemRoot || 'C:\\Windows', 'System32', 'conhost.exe')
  return `"${conhost}" --headless cmd.exe /d /c call "${script}" host start`
}

export class LogOnService implements UserService {
  private readonly name: string
  private readonly script: string
  private readonly command: string

  constructor(
    private readonly plan: ServicePlan,
    private readonly registry: UserRegistry,
  ) {
    this.name = `Reprise host ${plan.key}`
    this.script = join(plan.stateFolder, SCRIPT_NAME)
    this.command = logOnCommand(this.script)
  }

  async report(): Promise<ServiceReport> {
    if (!this.registry.read(RUN_KEY, this.name) || !existsSync(this.script)) {
      return { service: 'absent', warnings: [NO_SERVICE_WARNING] }
    }
    const switchByte = this.registry.read(SWITCHES_KEY, this.name)?.[0]
    if (switchByte !== undefined && switchByte % 2 === 1) {
      return { service: 'absent', warnings: [SWITCHED_OFF_WARNING] }
    }
    return { service: 'installed', warnings: [LOG_ON_WARNING] }
  }

  async install(): Promise<void> {
    const { stateFolder } = this.plan
    if (/[%^]/.test(stateFolder)) {
      throw new Error(`cmd would misread the "%" or "^" in ${stateFolder}. Choose another folder`)
    }
    if (this.command.length > MAX_COMMAND_LENGTH) {
      throw new Error(`${stateFolder} is too long a path for Windows to run from at log-on`)
    }
    writePrivateFile(this.script, batchScript(this.plan.command))
    this.registry.writeText(RUN_KEY, this.name, this.command)
    this.registry.remove(SWITCHES_KEY, this.name)
  }

  async uninstall(): Promise<void> {
    this.registry.remove(RUN_KEY, this.name)
    this.registry.remove(SWITCHES_KEY, this.name)
    rmSync(this.script, { force: true })
  }

  /** A log-on runs `host start`, so the host that the caller detaches is the service's own. */
  async start(): Promise<boolean> {
    return false
  }

  /** Nothing of the service stays once the host has started. */
  async isRunning(): Promise<boolean> {
    return false
  }
}
