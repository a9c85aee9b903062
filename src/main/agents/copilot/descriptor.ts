import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { promptLimit } from '../kit/prompt-limit'
import { hookEvents } from './events'
import { attach, hooksSilenced } from './hooks'
import { readInput } from './input'
import { findHolders, inspect, observeSession } from './locks'
import { moving } from './moving'
import { oneShot } from './one-shot'
import { observeFailure, observeOutcome, observeStatus } from './outcome'
import { rules } from './rules'
import { moveSession, sessions, storeOf } from './store'

export const copilot: AgentDescriptor = defineAgent({
  id: 'copilot',
  name: 'Copilot CLI',
  packages: ['@github/copilot'],
  testedVersion: '1.0.102',
  variables: {
    credentials: [
      'COPILOT_GITHUB_TOKEN',
      'GH_TOKEN',
      'GITHUB_TOKEN',
      'COPILOT_PROVIDER_API_KEY',
      'COPILOT_PROVIDER_BEARER_TOKEN',
    ],
    store: ['COPILOT_HOME'],
    transient:
      /^COPILOT_(CLI|CLI_(BINARY_VERSION|RESOLVED_DIST_DIR)|AGENT_SESSION_ID|LOADER_PID|PLUGIN_(ROOT|DATA)|(HOOK|PROJECT)_DIR)$/,
  },
  confirmsBy: 'prompt',
  ...sessions,
  moving,
  moveSession,
  oneShot,
  ...rules,
  observeSession,
  observeStatus,
  observeOutcome,
  observeFailure,
  inspect,
  findHolders,
  storeOf,
  hooksSilenced,
  attach,
  readInput,
  asksAllAtOnce: true,
  promptProblem: promptLimit('Copilot CLI', 20_480),
  enterGapMs: 50,
  withPrompt: (args, prompt) => [...args, `--interactive=${prompt}`],
  readEvent: hookEvents.read,
})
