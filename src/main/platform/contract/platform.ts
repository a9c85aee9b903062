import type { Places, PrivateSocket } from './places'
import type { ProcessControl, SystemProcesses } from './processes'
import type { Environment, HookCommands, ProgramRules } from './programs'
import type { Pty, PtyRequest } from './pty'
import type { Startup } from './startup'

/**
 * Keeps the system from going to sleep, and lets the screen go off.
 * @returns a function that ends that
 */
export type StayAwake = (onFailure: (cause: string) => void) => () => void

/** What Reprise needs of a system. `suite.ts` holds the checks that each must pass. */
export interface Platform {
  processes: SystemProcesses
  control: ProcessControl
  openPty(request: PtyRequest): Pty
  programs: ProgramRules
  hooks: HookCommands
  places: Places
  socket: PrivateSocket
  startup: Startup
  stayAwake: StayAwake
  /** What panes need, and the system leaves out of the environment of an app that it starts. */
  missingVariables?(env: Environment): Environment
  /** What agents will lack because of how this process was started, each with the way out. */
  sessionWarnings?(): Promise<string[]>
}
