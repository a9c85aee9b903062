import type { Grammar } from '../kit/arguments'
import { YargsParser } from '../kit/yargs-parser'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: 'extension extensions gemma hook hooks mcp models skill skills'.split(' '),
  paths: {
    // Gemini CLI starts without a policy that has gone, and so without its rules.
    needed: ['--admin-policy', '--include-directories', '--policy'],
    commaLists: ['--admin-policy', '--include-directories', '--policy'],
  },
  flags: {
    keep: {
      none: [
        '--accept-raw-output-risk',
        '--debug -d',
        '--raw-output',
        '--sandbox -s',
        '--screen-reader',
        '--skip-trust',
        '--yolo -y',
      ],
      one: [
        '--admin-policy',
        '--allowed-mcp-server-names',
        '--allowed-tools',
        '--approval-mode',
        '--extensions -e',
        '--include-directories',
        '--model -m',
        '--policy',
      ],
    },
    drop: {
      one: ['--output-format -o', '--prompt-interactive -i', '--session-file', '--session-id'],
      optional: ['--resume -r', '--worktree -w'],
    },
    other: {
      none: [
        '--acp',
        '--experimental-acp',
        '--help -h',
        '--list-extensions -l',
        '--list-models',
        '--list-sessions',
        '--version -v',
      ],
      one: ['--delete-session', '--prompt -p'],
    },
  },
}

export const parser: YargsParser = new YargsParser(grammar)
