import type { PaneId } from '../../shared/pane'
import type { StatePaths } from '../platform/paths'
import type { LoginEnvironment } from './environment/login-environment'
import type { SessionCopies } from './history/copies'
import type { HookConsent } from './hooks/consent'
import type { Log } from './log'
import type { Integration } from './panes/integration'
import type { LivePane } from './panes/live-pane'
import type { Settings } from './settings/settings'
import type { StateFeed } from './state-feed'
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
