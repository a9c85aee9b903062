import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { bypassFlag, classify, fork, requestedSession, resume } from './arguments'
import { readEvent } from './events'
import { history } from './history'
import { attach, hooksSilenced } from './hooks'
import { keeping } from './keeping'
import { oneShot } from './one-shot'
import { findSession, storeOf } from './store'

export const opencode: AgentDescriptor = defineAgent({
  id: 'opencode',
  name: 'OpenCode',
  packages: ['opencode-ai'],
  testedVersion: '1.19.5',
  variables: {
    credentials: `ANTHROPIC_API_KEY AWS_BEARER_TOKEN_BEDROCK GEMINI_API_KEY
      GOOGLE_GENERATIVE_AI_API_KEY OPENAI_API_KEY OPENCODE_API_KEY OPENCODE_AUTH_CONTENT
      OPENROUTER_API_KEY`.split(/\s+/),
    store: ['XDG_DATA_HOME', 'OPENCODE_DB'],
    transient: /^OPENCODE(_PID)?$/,
  },
  history,
  keeping,
  oneShot,
  classify,
  storeOf,
  requestedSession,
  bypassFlag,
  hooksSilenced,
  attach,
  withPrompt: (args, prompt) => [...args, `--prompt=${prompt}`],
  readEvent,
  findSession,
  resume,
  fork,
})
