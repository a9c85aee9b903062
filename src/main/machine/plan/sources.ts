import type { AgentStores } from '../agent-stores/agent-stores'
import type { LoginEnvironment } from '../environment/login-environment'
import type { ReadSettings } from '../settings/machine-settings'

/** What a plan's facts are read from. The command line builds this much without a host. */
export interface FactSources {
  login: LoginEnvironment
  stores: AgentStores
  settings: ReadSettings
}
