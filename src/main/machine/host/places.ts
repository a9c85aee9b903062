import type { PaneId } from '../../../shared/protocol/pane'
import type { SplitDirection } from '../../../shared/protocol/split-tree'
import type { Place } from '../store/records'

/** Beside another pane, in a new tab of a workspace, or else wherever the pane's folder belongs. */
export interface Placement {
  split?: { pane: PaneId; direction: SplitDirection }
  workspaceId?: string
}

export interface StoredPane {
  id: PaneId
  cwd: string
  /** Set for a pane that was taken out of the layout, and is to go back. */
  place: Place | null
}

/**
 * All that a machine knows of the layout, which the server keeps. Changes are staged in the store,
 * so that a pane and its place reach the disk in one commit, and clients see them after `commit`.
 */
export interface Places {
  /** At start-up: gives each of these panes a place, and drops this machine's other places. */
  fit(panes: StoredPane[]): void
  /** Throws, having changed nothing, if the place has gone or is too deep. */
  add(paneId: PaneId, cwd: string, placement: Placement): void
  putBack(pane: StoredPane): void
  /** @returns where the pane was */
  take(paneId: PaneId): Place | null
  commit(): void
  folderOfWorkspace(workspaceId: string | undefined): string | undefined
  /** 0 for a pane that has the focus, 1 for other panes in view, 2 for the rest. */
  visibility(paneId: PaneId): number
}
