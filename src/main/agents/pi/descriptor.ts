import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { commandsOf, savesNothing } from '../kit/pi-family/commands'
import { hookEventsOf } from '../kit/pi-family/events'
import { PROVIDER_KEYS } from '../kit/pi-family/keys'
import { oneShotOf } from '../kit/pi-family/one-shot'
import { copyScriptPlugin } from '../kit/script-plugin'
import { parser, SESSION_ID } from './arguments'
import { readInput } from './input'
import { filing, storeOf, storeVariables } from './location'
import { moving } from './moving'
import { sessions } from './store'

const commands = commandsOf(
  { parser, sessionId: SESSION_ID, resumeFlag: '--session' },
  storeVariables,
)

export const pi: AgentDescriptor = defineAgent({
  id: 'pi',
  name: 'Pi',
  packages: ['@earendil-works/pi-coding-agent'],
  testedVersion: '1.10.0',
  variables: {
    credentials: [...PROVIDER_KEYS, 'ANTHROPIC_AUTH_TOKEN'],
    store: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
    transient: /^(AI_AGENT|PI_(CODING_AGENT|SESSION_(ID|FILE)|PROVIDER|MODEL|REASONING_LEVEL))$/,
  },
  ...sessions,
  moving,
  oneShot: oneShotOf(parser, commands),
  ...commands,
  storeOf,
  hooksSilenced: ({ args }) =>
    savesNothing(parser, args)
      ? 'With --no-session Pi saves nothing. Start it without that flag.'
      : null,
  // An extension that is named here loads even with --no-extensions.
  attach: async (request) => ({
    args: [
      '--extension',
      copyScriptPlugin(request, 'pi-plugin/reprise.mjs', 'pi-plugin/report.mjs'),
    ],
    env: {},
  }),
  // A word that starts with @ would name a file.
  readInput,
  enterGapMs: 50,
  withPrompt: (args, prompt) => [...args, '--', prompt.replace(/^@/, ' @')],
  readEvent: hookEventsOf(filing).read,
})
