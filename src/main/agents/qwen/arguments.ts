import type { Grammar } from '../kit/arguments'
import { YargsParser } from '../kit/yargs-parser'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: 'auth board channel extensions hooks mcp review sandbox serve sessions update'.split(
    ' ',
  ),
  paths: {
    needed: ['--mcp-config'],
    optional: ['--include-directories'],
    commaLists: ['--include-directories'],
  },
  flags: {
    keep: {
      none: [
        '--bare',
        '--chat-recording',
        '--debug -d',
        '--experimental-lsp',
        '--insecure',
        '--no-chat-recording',
        '--openai-logging',
        '--restore-ask-user-question',
        '--safe-mode',
        '--sandbox -s',
        '--screen-reader',
        '--telemetry',
        '--telemetry-log-prompts',
        '--yolo -y',
      ],
      one: [
        '--append-system-prompt',
        '--approval-mode',
        '--auth-type',
        '--channel',
        '--json-file',
        '--max-session-turns',
        '--max-subagent-depth',
        '--max-tool-calls',
        '--max-wall-time',
        '--mcp-config',
        '--model -m',
        '--openai-api-key',
        '--openai-base-url',
        '--openai-logging-dir',
        '--output-style',
        '--proxy',
        '--sandbox-image',
        '--system-prompt',
        '--telemetry-otlp-endpoint',
        '--telemetry-otlp-protocol',
        '--telemetry-outfile',
        '--telemetry-target',
      ],
      many: [
        '--allowed-mcp-server-names',
        '--allowed-tools',
        '--core-tools',
        '--disabled-slash-commands',
        '--exclude-tools',
        '--extensions -e',
        '--fallback-model',
        '--include-directories --add-dir',
      ],
    },
    drop: {
      none: ['--continue -c', '--fork-session', '--include-partial-messages'],
      one: [
        '--input-file',
        '--input-format',
        '--json-fd',
        '--json-schema',
        '--output-format -o',
        '--prompt-interactive -i',
        '--sandbox-session-id',
        '--session-id',
      ],
      optional: ['--resume -r', '--worktree'],
    },
    other: {
      none: ['--acp', '--experimental-acp', '--help -h', '--list-extensions -l', '--version -v'],
      one: ['--prompt -p'],
    },
  },
}

export const parser: YargsParser = new YargsParser(grammar)
