import type { AgentDescriptor } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { rules } from './arguments'
import { copyUpTo } from './copy-up-to'
import { hookEvents, judgeExit } from './events'
import { attach, hooksSilenced } from './hooks'
import { readInput } from './input'
import { moving } from './moving'
import { oneShot } from './one-shot'
import { observeFailure, observeOutcome } from './outcome'
import { findHolders, inspect } from './processes'
import { readDialog } from './questions'
import { sessions, storeOf } from './store'

export const claude: AgentDescriptor = defineAgent({
  id: 'claude',
  name: 'Claude Code',
  packages: ['@anthropic-ai/claude-code'],
  testedVersion: '2.1.358',
  variables: {
    credentials: [
      'ANTHROPIC_API_KEY',
      'ANTHROPIC_AUTH_TOKEN',
      'ANTHROPIC_FOUNDRY_API_KEY',
      'AWS_BEARER_TOKEN_BEDROCK',
      'CLAUDE_CODE_OAUTH_TOKEN',
    ],
    store: ['CLAUDE_CONFIG_DIR'],
    transient:
      /^(AI_AGENT|CLAUDECODE|CLAUDE_(PID|EFFORT|ENV_FILE|PROJECT_DIR|PLUGIN_(ROOT|DATA))|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|CHILD_\w+|SESSION_(ID|ATTENDED)|MESSAGING_\w+))$/,
  },
  ...sessions,
  oneShot,
  inspect,
  ...rules,
  storeOf,
  hooksSilenced,
  attach,
  readEvent: hookEvents.read,
  readSubagentEvent: hookEvents.readOfSubagent,
  readDialog,
  copyUpTo,
  moving,
  observeOutcome,
  observeFailure,
  readInput,
  enterGapMs: 30,
  judgeExit,
  findHolders,
  // With a space in place of "=", the flag would take the arguments after it too.
  withMcp: ({ argv: [command, ...args], env }) => [
    `--mcp-config=${JSON.stringify({ mcpServers: { reprise: { command, args, env } } })}`,
  ],
  withPrompt: (args, prompt) => [...args, '--', prompt],
})
