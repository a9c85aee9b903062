import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { fork, oneShot, rules } from './commands'
import { hookEvents, statusInTitle } from './events'
import { hooksSilenced, managedHooks } from './hooks'
import { readInput } from './input'
import { moving } from './moving'
import { observeFailure, observeOutcome } from './outcome'
import { sessions, storeOf } from './store'

export const gemini: AgentDescriptor = defineAgent({
  id: 'gemini',
  name: 'Gemini CLI',
  packages: ['@google/gemini-cli'],
  testedVersion: '0.72.0',
  variables: {
    credentials: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_ACCESS_TOKEN'],
    store: ['GEMINI_CLI_HOME'],
    transient:
      /^GEMINI_(CLI|CWD|PLANS_DIR|PROJECT_DIR|SESSION_ID|CLI_(AUTH_OVERRIDE|IN_SHELL|NESTED_SESSION|NO_RELAUNCH|WORKTREE_HANDLED))$/,
  },
  // A resume briefly makes an empty chat under its id. Another's clean-up then deletes both files.
  startsAlone: true,
  managedHooks,
  ...sessions,
  moving,
  oneShot,
  ...rules,
  fork,
  storeOf,
  hooksSilenced,
  readInput,
  asksAllAtOnce: true,
  enterGapMs: 100,
  withPrompt: (args, prompt) => [...args, `--prompt-interactive=${prompt}`],
  readEvent: hookEvents.read,
  observeOutcome,
  observeFailure,
  statusInTitle,
})
