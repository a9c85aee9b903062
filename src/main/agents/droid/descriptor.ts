import type { AgentDescriptor } from '../descriptor'
import { rules } from './arguments'
import { readEvent } from './events'
import { history } from './history'
import { attach, hooksSilenced } from './hooks'
import { findSession, storeOf } from './store'

export const droid: AgentDescriptor = {
  id: 'droid',
  name: 'Droid',
  defaultCommand: ['droid'],
  packages: ['@factory/cli'],
  installHint: 'npm install -g @factory/cli',
  variables: {
    credentials: ['FACTORY_API_KEY'],
    store: ['FACTORY_HOME_OVERRIDE'],
    transient:
      /^(DROID_(PLUGIN_ROOT|PROJECT_DIR)|FACTORY_(PROJECT_DIR|DISABLE_SETTINGS_PERSISTENCE))$/,
  },
  confirmsBy: 'hook',
  history,
  ...rules,
  storeOf,
  hooksSilenced,
  attach,
  readEvent,
  judgeExit: () => 'unknown',
  stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
  findSession,
  findHolders: async () => [],
}
