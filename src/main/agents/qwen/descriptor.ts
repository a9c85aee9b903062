import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { classify, oneShot, rules } from './commands'
import { hookEvents } from './events'
import { attach, hooksSilenced } from './hooks'
import { readInput } from './input'
import { moving } from './moving'
import { observeFailure, observeOutcome } from './outcome'
import { findHolders, inspect } from './processes'
import { sessions, storeOf } from './store'

export const qwen: AgentDescriptor = defineAgent({
  id: 'qwen',
  name: 'Qwen Code',
  packages: ['@qwen-code/qwen-code'],
  testedVersion: '0.24.4',
  variables: {
    credentials: [
      'ANTHROPIC_API_KEY',
      'BAILIAN_CODING_PLAN_API_KEY',
      'DASHSCOPE_API_KEY',
      'GEMINI_API_KEY',
      'GOOGLE_API_KEY',
      'OPENAI_API_KEY',
    ],
    store: ['QWEN_HOME', 'QWEN_RUNTIME_DIR'],
    transient:
      /^QWEN_(CODE|PROJECT_DIR|CODE_(CLI|(AGENT|PROMPT|SESSION)_ID|LAUNCHER_PID|MODEL|MODEL_IDENTITY|NO_RELAUNCH|PROJECT_DIR|RELAUNCH_ARGS|STARTUP_VERSION|(MANAGED_NPM|MESSAGING|PRIVATE)_\w+))$/,
  },
  ...sessions,
  moving,
  oneShot,
  inspect,
  ...rules,
  classify,
  storeOf,
  hooksSilenced,
  attach,
  readInput,
  enterGapMs: 50,
  withPrompt: (args, prompt) => [...args, `--prompt-interactive=${prompt}`],
  readEvent: hookEvents.read,
  observeOutcome,
  observeFailure,
  findHolders,
})
