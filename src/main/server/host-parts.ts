import type { Log } from '../base/log'
import type { LoginEnvironment } from '../machine/environment/login-environment'
import type { StateFeed } from '../machine/host/state-feed'
import type { Store } from '../machine/store/store'
import type { StatePaths } from '../platform/paths'
import type { LayoutKeeper } from './layout/layout-keeper'
import type { Settings } from './settings/settings'

export interface HostParts {
  paths: StatePaths
  bundleDir: string
  store: Store
  feed: StateFeed
  log: Log
  login: LoginEnvironment
  places: LayoutKeeper
  settings(): Settings
  onSettingsChange(listener: () => void): void
}
