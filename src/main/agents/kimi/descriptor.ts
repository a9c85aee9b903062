import type { AgentDescriptor } from '../descriptor'
import { rules } from './arguments'
import { judgeExit, readEvent } from './events'
import { history } from './history'
import { hooksSilenced, managedHooks } from './hooks'
import { oneShot } from './one-shot'
import { findSession, storeOf } from './store'

export const kimi: AgentDescriptor = {
  id: 'kimi',
  name: 'Kimi Code',
  defaultCommand: ['kimi'],
  packages: ['@moonshot-ai/kimi-code'],
  installHint: 'npm install -g @moonshot-ai/kimi-code',
  aliases: ['kimi-code'],
  variables: {
    credentials: ['KIMI_API_KEY', 'KIMI_MODEL_API_KEY'],
    store: ['KIMI_CODE_HOME'],
    transient: /^KIMI_(PLUGIN_ROOT|CODE_UPDATE_REEXEC)$/,
  },
  confirmsBy: 'hook',
  managedHooks,
  history,
  oneShot,
  ...rules,
  storeOf,
  hooksSilenced,
  attach: async () => ({ args: [], env: {} }),
  readEvent,
  judgeExit,
  stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
  findSession,
  // It keeps no lock on a session.
  findHolders: async () => [],
}
