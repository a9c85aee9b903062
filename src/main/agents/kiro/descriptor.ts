import type { AgentDescriptor } from '../descriptor'
import { rules } from './arguments'
import { hooksSilenced, managedHooks, readEvent } from './hooks'
import { findHolders, observeSession } from './locks'
import { findSession, storeOf } from './store'

export const kiro: AgentDescriptor = {
  id: 'kiro',
  name: 'Kiro',
  // Plain `kiro` may be the editor.
  defaultCommand: ['kiro-cli'],
  packages: [],
  installHint: 'curl -fsSL https://cli.kiro.dev/install | bash',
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
  attach: async () => ({ args: [], env: {} }),
  readEvent,
  observeSession,
  judgeExit: () => 'unknown',
  stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
  findSession,
  findHolders,
}
