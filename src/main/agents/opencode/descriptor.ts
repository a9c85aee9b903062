import type { AgentDescriptor } from '../descriptor'
import { bypassFlag, classify, fork, requestedSession, resume } from './arguments'
import { readEvent } from './events'
import { history } from './history'
import { attach, hooksSilenced } from './hooks'
import { oneShot } from './one-shot'
import { findSession, storeOf } from './store'

export const opencode: AgentDescriptor = {
  id: 'opencode',
  name: 'OpenCode',
  defaultCommand: ['opencode'],
  packages: ['opencode-ai'],
  installHint: 'npm install -g opencode-ai',
  variables: {
    credentials: `ANTHROPIC_API_KEY AWS_BEARER_TOKEN_BEDROCK GEMINI_API_KEY
      GOOGLE_GENERATIVE_AI_API_KEY OPENAI_API_KEY OPENCODE_API_KEY OPENCODE_AUTH_CONTENT
      OPENROUTER_API_KEY`.split(/\s+/),
    store: ['XDG_DATA_HOME', 'OPENCODE_DB'],
    transient: /^OPENCODE(_PID)?$/,
  },
  confirmsBy: 'hook',
  history,
  oneShot,
  classify,
  storeOf,
  requestedSession,
  bypassFlag,
  hooksSilenced,
  attach,
  withPrompt: (args, prompt) => [...args, `--prompt=${prompt}`],
  readEvent,
  // It ends alike on a quit and on a signal.
  judgeExit: () => 'unknown',
  stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
  findSession,
  findHolders: async () => [],
  resume,
  fork,
}
