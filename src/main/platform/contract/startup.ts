// How a system starts the host with nobody asking, and where its shells find `reprise`.
import type { UserInfo } from 'node:os'
import type { HostSetup } from '../../../shared/protocol/remote'

export interface Launch {
  argv: string[]
  env: Record<string, string>
}

export interface ServicePlan {
  account: UserInfo<string>
  stateFolder: string
  /** Short, and different for each state folder. */
  key: string
  /** Runs `reprise` on the state folder. A verb goes after it. */
  command: Launch
  /** Runs the host in the foreground, for a manager that watches over it. */
  host: Launch
}

export interface ServiceReport {
  service: HostSetup['service']
  warnings: string[]
}

export interface UserService {
  report(): Promise<ServiceReport>
  /** Neither of these starts or stops a host. */
  install(): Promise<void>
  uninstall(): Promise<void>
  /** False when the service cannot, or should not, run the host. The caller then detaches one. */
  start(): Promise<boolean>
  isRunning(): Promise<boolean>
}

/** The `reprise` script, in a folder of the user's own that is usually on PATH. */
export interface PathCommand {
  file(): string
  /** How each script begins, which tells it from another program of that name. */
  header: string
  script(launch: Launch): string
  /** What to do when the folder is not on PATH. */
  pathAdvice: string
}

export interface Startup {
  service(plan: ServicePlan): UserService
  command: PathCommand
}

export const NO_SERVICE_WARNING =
  'After a reboot, agents stay down until you connect or start the host. To restore them at ' +
  'boot, run "reprise host install".'

export const NO_MANAGER_WARNING =
  'After a reboot, agents stay down until you connect or start the host, because no user service ' +
  'manager is available. Have your system run "reprise host start" at boot, for example from an ' +
  '@reboot line in your crontab.'
