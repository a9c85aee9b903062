import { IS_POSIX } from '../../platform/programs'
import type { AgentDescriptor, CommandParts, Invocation } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { defineAgent } from '../kit/define-agent'
import { isSwitchedOn } from '../kit/environment'
import {
  bypassFlag,
  classify,
  mayStayOpen,
  parser,
  requestedSession,
  resume,
  storeOf,
} from './arguments'
import { copyUpTo } from './copy-up-to'
import { hookEvents, judgeExit } from './events'
import { moveSession } from './folder'
import { observeOutcome } from './gateway'
import { history } from './history'
import { promptProblem, readInput } from './input'
import { keeping } from './keeping'
import { recentPrompts } from './messages'
import { moving } from './moving'
import { inspect } from './on-screen'
import { oneShot } from './one-shot'
import { managedHooks } from './plugin'
import { findHolders, stopMethod } from './processes'
import { readDialog } from './questions'
import { isSharedDaemon } from './shared-daemon'
import { findSession } from './store'
import { countTokens } from './tokens'

function hooksSilenced({ args, env }: Invocation): string | null {
  const variable = isSwitchedOn(env.HERMES_SAFE_MODE) ? 'HERMES_SAFE_MODE' : null
  const cause = findFlag(parser.parse(args), '--safe-mode')?.name ?? variable
  return cause && `${cause} turns Hermes's plugins off. Start it without ${cause}.`
}

/**
 * The hooks themselves come from the managed plugin. This works around a fault in the TUI: its
 * backend does not see `-p default`, and moves to the active profile, where the session is not.
 * The variable is the only way to have Hermes ignore that profile.
 */
async function attach(invocation: Invocation): Promise<CommandParts> {
  const store = storeOf(invocation)
  const backendStore = storeOf({
    ...invocation,
    args: [],
    env: { ...invocation.env, HERMES_HOME: store },
  })
  const wouldStray = classify(invocation.args) === 'conversation' && backendStore !== store
  return { args: [], env: wouldStray ? { HERMES_S6_SUPERVISED_CHILD: '1' } : {} }
}

export const hermes: AgentDescriptor = defineAgent({
  id: 'hermes',
  name: 'Hermes',
  defaultCommand: ['hermes', '--tui'],
  packages: ['hermes-agent', 'hermes_cli.main'],
  testedVersion: '0.19.0',
  installHint: IS_POSIX
    ? 'curl -fsSL https://hermes-agent.nousresearch.com/install.sh | bash'
    : 'iex (irm https://hermes-agent.nousresearch.com/install.ps1)',
  variables: {
    credentials: ['OPENROUTER_API_KEY', 'OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'NOUS_API_KEY'],
    store: ['HERMES_HOME'],
    transient:
      /^(TERMINAL_CWD|_HERMES_GATEWAY|REPRISE_HERMES_OWNER|HERMES_(CWD|INTERACTIVE|QUIET|EXEC_ASK|GATEWAY_(SESSION|DETACHED)|UI_SESSION_ID|SESSION_\w+|TUI_(QUERY|IMAGE|RESUME|ACTIVE_SESSION_FILE)))$/,
  },
  managedHooks,
  history,
  keeping,
  oneShot,
  inspect,
  recentPrompts,
  countTokens,
  observeOutcome,
  isSharedDaemon,
  mayBeClient: true,
  mayStayOpen,
  // Alt+Enter. It takes Ctrl+J for a new line only in terminals that it knows by name.
  newLineKey: '\x1b\r',
  classify,
  storeOf,
  requestedSession,
  bypassFlag,
  hooksSilenced,
  attach,
  readEvent: hookEvents.read,
  readSubagentEvent: hookEvents.readOfSubagent,
  readDialog,
  copyUpTo,
  moving,
  readInput,
  enterGapMs: 100,
  promptProblem,
  judgeExit,
  stopMethod,
  findSession,
  findHolders,
  resume,
  moveSession,
  withPrompt(args, prompt) {
    const { subcommand } = parser.parse(args)
    return [
      ...(subcommand ? [] : ['chat']),
      ...args.filter((word) => word !== '--cli'),
      '--tui',
      `--query=${prompt}`,
    ]
  },
})
