import type { CommandId } from '../../shared/window/commands'
import { bridge } from '../host/bridge'

/** A forwarded port is opened on the host's own machine, where a browser may not be. */
const DESKTOP_ONLY: CommandId[] = [
  'app.quit',
  'app.newWindow',
  'app.settingsFile',
  'remote.forward',
]

/** A browser leaves these out of its menus, and leaves their keys alone. */
export function isOffered(id: CommandId): boolean {
  return bridge.desktop !== undefined || !DESKTOP_ONLY.includes(id)
}
