import type { PaneId } from '../../shared/protocol/pane'
import type { Placement, Places } from '../machine/host/places'

/** All that a remote knows of the layout, which the server keeps. Changes are staged, as in `Places`. */
export interface RemotePlaces
  extends Pick<Places, 'add' | 'putBack' | 'take' | 'folderOfWorkspace'> {
  has(paneId: PaneId): boolean
  /** Throws as `add` would, and changes nothing. */
  check(paneId: PaneId, placement: Placement): void
  /** Takes out all of this remote's workspaces. */
  clear(): void
  /** Stores and shows the staged changes. With none, it costs nothing. */
  commitIfChanged(): void
}
