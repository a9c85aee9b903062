import type { PaneId } from '../../../shared/protocol/pane'
import type { Layout } from '../../../shared/protocol/state'
import type { Queue } from './prompts'
import type { HostMark, PaneRecord, SessionNote } from './records'
import type { StoredRemote } from './stored-remote'
import type { Ledgers } from './turns'

export interface StoredState {
  /** Counts commits, so that a database can be compared with its backups. */
  revision: number
  mark: HostMark | null
  layout: Layout
  panes: PaneRecord[]
  ledgers: Ledgers
  queues: ReadonlyMap<PaneId, Queue>
  remotes: StoredRemote[]
  notes: SessionNote[]
}

export const EMPTY_STATE: StoredState = {
  revision: 0,
  mark: null,
  layout: { workspaces: [], activeWorkspaceId: null },
  panes: [],
  ledgers: new Map(),
  queues: new Map(),
  remotes: [],
  notes: [],
}
