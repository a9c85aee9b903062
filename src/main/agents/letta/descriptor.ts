import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { hookEvents, statusInTitle } from './events'
import { attach, hooksSilenced, managedHooks } from './hooks'
import { readInput } from './input'
import { storeOf } from './location'
import { moving } from './moving'
import { oneShot } from './one-shot'
import { observeOutcome } from './outcome'
import { sessions } from './store'

export const letta: AgentDescriptor = defineAgent({
  id: 'letta',
  name: 'Letta Code',
  // A bare `letta` opens the folder's last conversation, which may be another pane's.
  defaultCommand: ['letta', '--new'],
  packages: ['@letta-ai/letta-code'],
  testedVersion: '0.34.98',
  variables: {
    credentials: ['LETTA_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY'],
    store: ['LETTA_CONFIG_DIR', 'LETTA_LOCAL_BACKEND_DIR'],
    transient:
      /^LETTA_(AGENT_ID|CONVERSATION_ID|MEMORY_DIR|RUNTIME_SESSION_SOURCE|CODE_AGENT_ROLE)$/,
  },
  numbersSessions: true,
  newLineKey: '\x1b\r',
  managedHooks,
  ...sessions,
  moving,
  oneShot,
  ...rules,
  storeOf,
  hooksSilenced,
  attach,
  readEvent: hookEvents.read,
  statusInTitle,
  observeOutcome,
  // Letta's interface catches SIGTERM, and goes on.
  stopMethod: () => ({ kind: 'signal', signal: 'SIGHUP' }),
  readInput,
  enterGapMs: 50,
})
