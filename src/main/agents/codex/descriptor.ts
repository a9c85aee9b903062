import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { bypassFlag, classify, fork, paths, requestedSession, resume } from './arguments'
import { copyUpTo } from './copy-up-to'
import { isSharedDaemon } from './daemon'
import { hookEvents, isAside, judgeExit } from './events'
import { attach, hooksSilenced } from './hooks'
import { readInput } from './input'
import { findHolders, inspect, observeSession } from './locks'
import { withMcp } from './mcp'
import { moving } from './moving'
import { oneShot } from './one-shot'
import { observeFailure, observeOutcome } from './outcome'
import { readDialog } from './questions'
import { sessions, storeOf } from './store'

export const codex: AgentDescriptor = defineAgent({
  id: 'codex',
  name: 'Codex',
  packages: ['@openai/codex'],
  testedVersion: '0.177.3',
  variables: {
    credentials: ['OPENAI_API_KEY', 'CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'],
    store: ['CODEX_HOME', 'CODEX_SQLITE_HOME'],
    transient:
      /^CODEX_(CI|(THREAD|SESSION|TOOL_CALL)_ID|VERSION|SANDBOX\w*|MANAGED_(BY_\w+|PACKAGE_ROOT))$/,
  },
  confirmsBy: 'prompt',
  ...sessions,
  ...paths,
  oneShot,
  inspect,
  classify,
  storeOf,
  requestedSession,
  bypassFlag,
  hooksSilenced,
  attach,
  withMcp,
  readEvent: hookEvents.read,
  readSubagentEvent: hookEvents.readOfSubagent,
  readDialog,
  copyUpTo,
  moving,
  observeOutcome,
  observeFailure,
  isAside,
  isSharedDaemon,
  observeSession,
  readInput,
  enterGapMs: 30,
  judgeExit,
  findHolders,
  resume,
  fork,
  withPrompt: (args, prompt) => [...args, '--', prompt],
})
