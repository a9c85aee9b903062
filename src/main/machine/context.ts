import type { PaneId } from '../../shared/protocol/pane'
import type { Log } from '../base/log'
import type { StatePaths } from '../platform/paths'
import type { Places } from './host/places'
import type { StateFeed } from './host/state-feed'
import type { Integration } from './launch/integration'
import type { LivePane } from './pane/live-pane'
import type { FactSources } from './plan/sources'
import type { Store } from './store/store'

/** What the parts of a running host share. */
export interface HostContext extends FactSources {
  paths: StatePaths
  bundleDir: string
  store: Store
  feed: StateFeed
  log: Log
  integration: Integration
  /** The open panes. */
  panes: Map<PaneId, LivePane>
  places: Places
  hookUrl: string
  /** A planned stop has begun: nothing starts, and no exit counts as the user's. */
  stopping: boolean
}
