import type { AgentDescriptor } from '../descriptor'
import { commandRules } from '../kit/command-rules'
import { defineAgent } from '../kit/define-agent'
import { parser } from './arguments'
import { hookEvents } from './events'
import { attach } from './plugin'
import { findSession, SESSION_ID, storeOf, storeVariables } from './store'

export const dsh: AgentDescriptor = defineAgent({
  id: 'dsh',
  name: 'dsh',
  defaultCommand: ['dsh-tui'],
  packages: ['@deepseek-harness-tui/dsh-tui'],
  installHint: 'npm install -g @deepseek-ai/dsh @deepseek-harness-tui/dsh-tui pnpm',
  variables: {
    credentials: ['DEEPSEEK_API_KEY'],
    store: ['DSH_HOME', 'DSH_TUI_SESSION_ROOT'],
    transient:
      /^DSH_(SHELL|SESSION_(ID|JSONL)|PTY_SESSION_ID|TUI_(RESUME_SESSION|RESTART_CHILD|LAUNCHER_VERSION|WORKSPACE_TARGET))$/,
  },
  ...commandRules({
    parser,
    sessionId: SESSION_ID,
    resumeFlag: '--resume',
    leadElsewhere: ['--continue'],
    storeVariables,
  }),
  storeOf,
  attach,
  readEvent: hookEvents.read,
  findSession,
  moving: 'Reprise does not know all that a conversation of dsh is made of, so it cannot copy one.',
})
