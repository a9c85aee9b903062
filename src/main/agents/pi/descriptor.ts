import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { copyScriptPlugin } from '../kit/script-plugin'
import { savesNothing } from './arguments'
import { commands } from './commands'
import { hookEvents } from './events'
import { storeOf } from './location'
import { oneShot } from './one-shot'
import { sessions } from './store'

export const pi: AgentDescriptor = defineAgent({
  id: 'pi',
  name: 'Pi',
  packages: ['@earendil-works/pi-coding-agent'],
  testedVersion: '1.10.0',
  variables: {
    credentials: `AI_GATEWAY_API_KEY ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_OAUTH_TOKEN
      AWS_BEARER_TOKEN_BEDROCK AZURE_OPENAI_API_KEY CEREBRAS_API_KEY DEEPSEEK_API_KEY GEMINI_API_KEY
      GROQ_API_KEY KIMI_API_KEY MISTRAL_API_KEY MOONSHOT_API_KEY OPENAI_API_KEY OPENCODE_API_KEY
      OPENROUTER_API_KEY XAI_API_KEY ZAI_API_KEY`.split(/\s+/),
    store: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
    transient: /^(AI_AGENT|PI_(CODING_AGENT|SESSION_(ID|FILE)|PROVIDER|MODEL|REASONING_LEVEL))$/,
  },
  ...sessions,
  oneShot,
  ...commands,
  storeOf,
  hooksSilenced: ({ args }) =>
    savesNothing(args) ? 'With --no-session Pi saves nothing. Start it without that flag.' : null,
  // An extension that is named here loads even with --no-extensions.
  attach: async (request) => ({
    args: ['--extension', copyScriptPlugin(request, 'pi-plugin/reprise.mjs')],
    env: {},
  }),
  // A word that starts with @ would name a file.
  withPrompt: (args, prompt) => [...args, '--', prompt.replace(/^@/, ' @')],
  readEvent: hookEvents.read,
})
