import type { Platform } from '../contract/platform'
import { windowsControl } from './control'
import { windowsHooks } from './hooks'
import { namedPipe } from './pipe'
import { windowsPlaces } from './places'
import { windowsProcesses } from './processes'
import { windowsPrograms } from './programs'
import { openConPty } from './pty'

export const windows: Platform = {
  processes: windowsProcesses,
  control: windowsControl,
  openPty: openConPty,
  programs: windowsPrograms,
  hooks: windowsHooks,
  places: windowsPlaces,
  socket: namedPipe,
}
