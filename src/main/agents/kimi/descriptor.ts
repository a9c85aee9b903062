import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { judgeExit, readEvent } from './events'
import { hooksSilenced, managedHooks } from './hooks'
import { readInput } from './input'
import { moving } from './moving'
import { oneShot } from './one-shot'
import { observeFailure, observeOutcome, observeStatus } from './outcome'
import { sessions, storeOf } from './store'

export const kimi: AgentDescriptor = defineAgent({
  id: 'kimi',
  name: 'Kimi Code',
  packages: ['@moonshot-ai/kimi-code'],
  testedVersion: '2.1.0',
  aliases: ['kimi-code'],
  variables: {
    credentials: ['KIMI_API_KEY', 'KIMI_MODEL_API_KEY'],
    store: ['KIMI_CODE_HOME'],
    transient: /^KIMI_(PLUGIN_ROOT|CODE_UPDATE_REEXEC)$/,
  },
  managedHooks,
  ...sessions,
  moving,
  oneShot,
  ...rules,
  storeOf,
  hooksSilenced,
  readEvent,
  observeStatus,
  readInput,
  enterGapMs: 50,
  observeOutcome,
  observeFailure,
  judgeExit,
})
