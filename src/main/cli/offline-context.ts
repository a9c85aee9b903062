import { AgentStores } from '../machine/agent-stores/agent-stores'
import { LoginEnvironment } from '../machine/environment/login-environment'
import type { FactSources } from '../machine/plan/sources'
import { loadSettings } from '../server/settings/live-settings'
import { warn } from './stderr'
import { bundleDir, paths } from './support'

/** For verbs that work with no host. */
export function offlineContext(): FactSources {
  const { settings } = loadSettings(paths)
  return {
    login: new LoginEnvironment(process.env, (problem) => problem && warn(problem)),
    stores: new AgentStores(paths, bundleDir),
    settings: () => settings,
  }
}
