import { IS_POSIX } from '../../platform/programs'
import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { hookEvents } from './events'
import { hooksSilenced, managedHooks } from './hooks'
import { findHolders, observeSession } from './locks'
import { findSession, storeOf } from './store'

export const kiro: AgentDescriptor = defineAgent({
  id: 'kiro',
  name: 'Kiro',
  // Plain `kiro` may be the editor.
  defaultCommand: ['kiro-cli'],
  installHint: IS_POSIX
    ? 'curl -fsSL https://cli.kiro.dev/install | bash'
    : "irm 'https://cli.kiro.dev/install.ps1' | iex",
  variables: {
    credentials: ['KIRO_API_KEY'],
    store: ['KIRO_HOME'],
    transient: /^KIRO_SESSION_ID$/,
  },
  confirmsBy: 'prompt',
  managedHooks,
  ...rules,
  storeOf,
  hooksSilenced,
  readEvent: hookEvents.read,
  observeSession,
  findSession,
  moving:
    'Reprise does not know all that a conversation of Kiro is made of, so it cannot copy one.',
  findHolders,
})
