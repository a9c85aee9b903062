import type { AgentDescriptor } from '../descriptor'
import { rules } from './arguments'
import { readEvent } from './events'
import { managedHooks } from './hooks'
import { findSession, storeOf } from './store'

export const cursor: AgentDescriptor = {
  id: 'cursor',
  name: 'Cursor',
  // It is also installed as `agent`, a name that other programs have too.
  defaultCommand: ['cursor-agent'],
  packages: [],
  installHint: 'curl -fsS https://cursor.com/install | bash',
  variables: {
    credentials: ['CURSOR_API_KEY'],
    store: ['CURSOR_CONFIG_DIR', 'XDG_CONFIG_HOME'],
    transient: /^CURSOR_(AGENT|INVOKED_AS|PROJECT_DIR|VERSION)$/,
  },
  confirmsBy: 'prompt',
  managedHooks,
  ...rules,
  storeOf,
  hooksSilenced: () => null,
  attach: async () => ({ args: [], env: {} }),
  readEvent,
  judgeExit: () => 'unknown',
  stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
  findSession,
  findHolders: async () => [],
}
