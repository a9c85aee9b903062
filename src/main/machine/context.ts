import type { PaneId } from '../../shared/protocol/pane'
import type { Log } from '../base/log'
import type { StatePaths } from '../platform/paths'
import type { Settings } from '../server/settings/settings'
import type { HookConsent } from './agent-stores/consent'
import type { SessionCopies } from './agent-stores/copies'
import type { LoginEnvironment } from './environment/login-environment'
import type { StateFeed } from './host/state-feed'
import type { Integration } from './launch/integration'
import type { LivePane } from './pane/live-pane'
import type { Store } from './store/store'

/** What working out a plan needs. The CLI builds this much without a host. */
export interface PlanningContext {
  login: LoginEnvironment
  consent: HookConsent
  kept: SessionCopies
  settings(): Settings
}

/** What the parts of a running host share. */
export interface HostContext extends PlanningContext {
  paths: StatePaths
  bundleDir: string
  store: Store
  feed: StateFeed
  log: Log
  integration: Integration
  /** The open panes. */
  panes: Map<PaneId, LivePane>
  onSettingsChange(listener: () => void): void
  hookUrl: string
  /** A planned stop has begun: nothing starts, and no exit counts as the user's. */
  stopping: boolean
}
