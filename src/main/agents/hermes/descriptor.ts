import { findFlag } from '../common/arguments'
import { isSwitchedOn } from '../common/environment'
import type { AgentDescriptor, Invocation } from '../descriptor'
import { bypassFlag, classify, parser, requestedSession, resume, storeOf } from './arguments'
import { judgeExit, readEvent } from './events'
import { managedHooks } from './plugin'
import { findHolders, stopMethod } from './processes'
import { findSession } from './store'

function hooksSilenced({ args, env }: Invocation): string | null {
  const variable = isSwitchedOn(env.HERMES_SAFE_MODE) ? 'HERMES_SAFE_MODE' : null
  const cause = findFlag(parser.parse(args), '--safe-mode')?.name ?? variable
  return cause && `${cause} turns Hermes's plugins off. Start it without ${cause}.`
}

export const hermes: AgentDescriptor = {
  id: 'hermes',
  name: 'Hermes',
  defaultCommand: ['hermes', '--tui'],
  packages: ['hermes-agent', 'hermes_cli.main'],
  installHint: 'pip install hermes-agent',
  variables: {
    credentials: ['OPENROUTER_API_KEY', 'OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'NOUS_API_KEY'],
    store: ['HERMES_HOME'],
    transient:
      /^(TERMINAL_CWD|_HERMES_GATEWAY|REPRISE_HERMES_OWNER|HERMES_(CWD|INTERACTIVE|QUIET|EXEC_ASK|GATEWAY_SESSION|UI_SESSION_ID|SESSION_\w+|TUI_(QUERY|IMAGE|RESUME|ACTIVE_SESSION_FILE)))$/,
  },
  confirmsBy: 'hook',
  managedHooks,
  classify,
  storeOf,
  requestedSession,
  bypassFlag,
  hooksSilenced,
  // The managed plugin is all there is: Hermes has no way to attach hooks to one launch.
  attach: async () => ({ args: [], env: {} }),
  readEvent,
  judgeExit,
  stopMethod,
  findSession,
  findHolders,
  resume,
}
