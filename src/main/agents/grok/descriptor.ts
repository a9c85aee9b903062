import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { promptLimit } from '../kit/prompt-limit'
import { observeOutcome, observeStatus } from './activity'
import { hookEvents } from './events'
import { storeOf } from './folders'
import { attach, hooksSilenced, managedHooks } from './hooks'
import { readInput } from './input'
import { moveSession } from './move'
import { moving } from './moving'
import { oneShot } from './one-shot'
import { findHolders, inspect, isLeader } from './processes'
import { rules } from './rules'
import { sessions } from './store'

/** `agent` is no alias: Cursor's program has that name too. */
export const grok: AgentDescriptor = defineAgent({
  id: 'grok',
  name: 'Grok',
  packages: ['@xai-official/grok'],
  hasNamesakes: true,
  testedVersion: '1.0.41',
  variables: {
    credentials: ['XAI_API_KEY', 'GROK_CODE_XAI_API_KEY'],
    store: ['GROK_HOME'],
    transient:
      /^GROK_(AGENT|SESSION_ID|WORKSPACE_ROOT|HOOK_(EVENT|NAME)|PLUGIN_(ROOT|DATA)|MANAGED_BY_NPM)$/,
  },
  ...sessions,
  moving,
  ...rules,
  storeOf,
  moveSession,
  oneShot,
  managedHooks,
  attach,
  hooksSilenced,
  readEvent: hookEvents.read,
  observeStatus,
  observeOutcome,
  inspect,
  findHolders,
  isSharedDaemon: isLeader,
  readInput,
  promptProblem: promptLimit('Grok', 98_000),
  enterGapMs: 50,
  withPrompt: (args, prompt) => [...args, '--', prompt],
})
