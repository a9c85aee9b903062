import type { Places, PrivateSocket } from './places'
import type { ProcessControl, SystemProcesses } from './processes'
import type { HookCommands, ProgramRules } from './programs'
import type { Pty, PtyRequest } from './pty'
import type { Startup } from './startup'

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
}
