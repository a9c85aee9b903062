import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { hookEvents } from './events'
import { hooksSilenced, managedHooks, storeOf } from './hooks'

// There is no `findSession` and no `keeping`: threads are on Amp's server, out of Reprise's sight.
export const amp: AgentDescriptor = defineAgent({
  id: 'amp',
  name: 'Amp',
  packages: ['@ampcode/cli', '@sourcegraph/amp'],
  variables: {
    credentials: ['AMP_API_KEY'],
    store: ['XDG_CONFIG_HOME'],
    transient: /^AMP_THREAD_ID$/,
  },
  moving: "Amp's threads are on its server, where Reprise can neither copy nor check them.",
  managedHooks,
  ...rules,
  storeOf,
  hooksSilenced,
  readEvent: hookEvents.read,
})
