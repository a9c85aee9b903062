import type { AgentDescriptor } from '../descriptor'
import { type Flag, findFlag } from '../kit/arguments'
import { defineAgent } from '../kit/define-agent'
import { commandsOf, savesNothing } from '../kit/pi-family/commands'
import { hookEventsOf } from '../kit/pi-family/events'
import { PROVIDER_KEYS } from '../kit/pi-family/keys'
import { oneShotOf } from '../kit/pi-family/one-shot'
import { copyScriptPlugin } from '../kit/script-plugin'
import { parser } from './arguments'
import { promptProblem, readInput } from './input'
import { filing, storeOf, storeVariables } from './location'
import { moving } from './moving'
import { sessions } from './store'
import { inspect } from './terminal-note'

function isBypass({ name, values }: Flag): boolean {
  return name === '--auto-approve' || (name === '--approval-mode' && values[0] === 'yolo')
}

/** OMP then loads only the extensions that this flag lists, and refuses `--extension`. */
function listsExtensions(args: string[]): boolean {
  return findFlag(parser.parse(args), '--trusted-extension') !== undefined
}

const commands = commandsOf(
  { parser, sessionId: filing.sessionId, resumeFlag: '--resume', joinsId: true, isBypass },
  storeVariables,
)

export const omp: AgentDescriptor = defineAgent({
  id: 'omp',
  name: 'OMP',
  packages: ['@oh-my-pi/pi-coding-agent'],
  installHint: 'bun install -g @oh-my-pi/pi-coding-agent',
  hasNamesakes: true,
  testedVersion: '18.2.3',
  variables: {
    credentials: [...PROVIDER_KEYS, 'OMP_AUTH_BROKER_TOKEN'],
    store: `OMP_PROFILE PI_PROFILE PI_CONFIG_DIR PI_CODING_AGENT_DIR PI_CODING_AGENT_SESSION_DIR
      XDG_DATA_HOME XDG_STATE_HOME`.split(/\s+/),
    transient: /^OMPCODE$/,
  },
  ...sessions,
  moving,
  ...commands,
  oneShot: oneShotOf(parser, commands),
  storeOf,
  inspect,
  hooksSilenced({ args }) {
    if (savesNothing(parser, args))
      return 'With --no-session OMP saves nothing. Start it without that flag.'
    return listsExtensions(args)
      ? "--trusted-extension keeps OMP from loading Reprise's extension. Use --no-extensions with --extension instead."
      : null
  },
  async attach(request) {
    if (listsExtensions(request.args)) return { args: [], env: {} }
    const extension = copyScriptPlugin(request, 'omp-plugin/reprise.mjs', 'pi-plugin/report.mjs')
    return { args: ['--extension', extension], env: {} }
  },
  readInput,
  enterGapMs: 50,
  promptProblem,
  withPrompt: (args, prompt) => [...args, '--', prompt],
  readEvent: hookEventsOf(filing).read,
})
