import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { hookEvents, isAside } from './events'
import { attach, hooksSilenced } from './hooks'
import { sessions, storeOf } from './store'

export const droid: AgentDescriptor = defineAgent({
  id: 'droid',
  name: 'Droid',
  packages: ['@factory/cli'],
  variables: {
    credentials: ['FACTORY_API_KEY'],
    store: ['FACTORY_HOME_OVERRIDE'],
    transient:
      /^(DROID_(PLUGIN_ROOT|PROJECT_DIR)|FACTORY_(PROJECT_DIR|DISABLE_SETTINGS_PERSISTENCE))$/,
  },
  ...sessions,
  ...rules,
  storeOf,
  hooksSilenced,
  attach,
  readEvent: hookEvents.read,
  isAside,
})
