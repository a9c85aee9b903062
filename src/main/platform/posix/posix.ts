// What Linux and macOS have in common.

import type { Places } from '../contract/places'
import type { Platform } from '../contract/platform'
import type { SystemProcesses } from '../contract/processes'
import type { Startup } from '../contract/startup'
import { posixHooks } from './hooks'
import { posixPathCommand } from './path-command'
import { posixPlaces } from './places'
import { posixPrograms } from './programs'
import { openPty } from './pty'
import { signalControl } from './signals'
import { unixSocket } from './socket'

export function posixPlatform(
  processes: SystemProcesses,
  defaultFolders: Places['defaultFolders'],
  service: Startup['service'],
): Omit<Platform, 'stayAwake'> {
  return {
    processes,
    control: signalControl(processes),
    openPty,
    programs: posixPrograms,
    hooks: posixHooks,
    places: { ...posixPlaces, defaultFolders },
    socket: unixSocket,
    startup: { service, command: posixPathCommand },
  }
}
