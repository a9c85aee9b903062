import type { Layout } from '../../../shared/state'
import type { StoredRemote } from '../../remote/stored-remote'
import type { HostMark, PaneRecord } from './records'

export interface StoredState {
  /** Counts commits, so that a database can be compared with its backups. */
  revision: number
  mark: HostMark | null
  layout: Layout
  panes: PaneRecord[]
  remotes: StoredRemote[]
}

export const EMPTY_STATE: StoredState = {
  revision: 0,
  mark: null,
  layout: { workspaces: [], activeWorkspaceId: null },
  panes: [],
  remotes: [],
}
