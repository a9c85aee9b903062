import { IS_POSIX } from '../../platform/programs'
import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { hookEvents } from './events'
import { managedHooks } from './hooks'
import { findSession, storeOf } from './store'

export const cursor: AgentDescriptor = defineAgent({
  id: 'cursor',
  name: 'Cursor',
  defaultCommand: ['cursor-agent'],
  sharedName: 'agent',
  installHint: IS_POSIX
    ? 'curl -fsS https://cursor.com/install | bash'
    : "irm 'https://cursor.com/install?win32=true' | iex",
  variables: {
    credentials: ['CURSOR_API_KEY'],
    store: ['CURSOR_CONFIG_DIR', 'XDG_CONFIG_HOME'],
    transient: /^CURSOR_(AGENT|INVOKED_AS|PROJECT_DIR|VERSION)$/,
  },
  confirmsBy: 'prompt',
  managedHooks,
  ...rules,
  storeOf,
  readEvent: hookEvents.read,
  findSession,
  moving:
    'Reprise does not know all that a conversation of Cursor is made of, so it cannot copy one.',
})
