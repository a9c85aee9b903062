// What a `Remote` needs of the local host.
import type { Pane, PaneId } from '../../shared/pane'
import type { Progress } from '../../shared/remote'
import type { Layout, Notice, RestoreCause } from '../../shared/state'
import type { Log } from '../host/log'
import type { TerminalColours } from '../host/terminal/contract'
import type { Link } from './link-contract'
import type { StoredRemote } from './stored-remote'

export interface Hub {
  log: Log
  layout(): Layout
  /** On any host. */
  hasPane(paneId: PaneId): boolean
  /** The `restore` setting is `ask`. */
  asksFirst(): boolean
  /** The `customAgents` setting. */
  customAgents(): object
  openLink(
    remote: StoredRemote,
    signal: AbortSignal,
    progress: (progress: Progress) => void,
  ): Promise<Link>
  /** To be committed by the next `show`. */
  stage(remote: StoredRemote): void
  show(change: { open: Pane[]; layout: Layout; removed: PaneId[] }): void
  showNotices(host: string, notices: Notice[], before: Notice[]): void
  /** Tells the user that these panes have been through a restore. */
  report(host: string, cause: RestoreCause, paneIds: PaneId[]): void
  /** The theme's colours, with which the remote answers its programs' queries. */
  colours(): TerminalColours | null
}
