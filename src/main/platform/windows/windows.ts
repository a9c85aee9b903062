import type { Platform } from '../contract/platform'
import { windowsControl } from './control'
import { windowsHooks } from './hooks'
import { LogOnService } from './log-on'
import { windowsPathCommand } from './path-command'
import { namedPipe } from './pipe'
import { windowsPlaces } from './places'
import { windowsProcesses } from './processes'
import { windowsPrograms } from './programs'
import { openConPty } from './pty'
import { stayAwake } from './stay-awake'
import { userRegistry } from './user-registry'

export const windows: Platform = {
  processes: windowsProcesses,
  control: windowsControl,
  openPty: openConPty,
  programs: windowsPrograms,
  hooks: windowsHooks,
  places: windowsPlaces,
  socket: namedPipe,
  stayAwake,
  startup: { service: (plan) => new LogOnService(plan, userRegistry), command: windowsPathCommand },
}
