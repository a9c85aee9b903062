import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { Progress } from '../../shared/protocol/remote'
import type { Notice, RestoreCause } from '../../shared/protocol/state'
import type { Log } from '../base/log'
import type { StoredRemote } from '../machine/store/stored-remote'
import type { TerminalColours } from '../machine/terminal/contract'
import type { Link } from './link-contract'
import type { RemotePlaces } from './remote-places'

/** What one `Remote` needs of the local host. */
export interface RemoteOwner {
  log: Log
  /** Open or closed, on any machine. */
  hasPane(paneId: PaneId): boolean
  /** A move is under way, so a remote that lacks the pane has not lost it. */
  isMoving(paneId: PaneId): boolean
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
  show(change: { open: Pane[]; places: RemotePlaces; removed: PaneId[] }): void
  showNotices(host: string, notices: Notice[], before: Notice[]): void
  /** Tells the user that these panes have been through a restore. */
  report(host: string, cause: RestoreCause, paneIds: PaneId[]): void
  /** The theme's colours, with which the remote answers its programs' queries. */
  colours(): TerminalColours | null
}
