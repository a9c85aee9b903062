import { ArgumentParser, type Grammar, type ParsedArguments } from '../kit/arguments'

/** `--session-id` lets the user choose an id. A word that ends in `.jsonl` would be read as a path. */
export const SESSION_ID = /^(?!.*\.jsonl$)[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$/

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: ['auth', 'config', 'install', 'list', 'mcp', 'remove', 'uninstall', 'update'],
  paths: { needed: ['--extension'], optional: ['--prompt-template', '--skill', '--theme'] },
  flags: {
    keep: {
      none: [
        '--approve -a',
        '--no-approve',
        '--no-builtin-tools',
        '--no-context-files',
        '--no-extensions',
        '--no-mcp',
        '--no-prompt-templates',
        '--no-skills',
        '--no-themes',
        '--no-tools',
        '--offline',
        '--verbose',
      ],
      one: [
        '--api-key',
        '--append-system-prompt',
        '--exclude-tools',
        '--extension -e',
        '--model',
        '--models',
        '--prompt-template',
        '--provider',
        '--session-dir',
        '--skill',
        '--system-prompt',
        '--theme',
        '--thinking',
        '--tools -t',
        '--tui-mode',
        '--use-theme',
      ],
    },
    drop: {
      // Beside `--session`, `--no-session` wins and opens an empty conversation.
      none: ['--continue -c', '--resume -r', '--no-session'],
      one: ['--session', '--session-id', '--fork', '--name -n'],
    },
    other: {
      none: ['--print -p', '--help -h', '--version -v'],
      one: ['--export', '--mode'],
      optional: ['--list-models'],
    },
  },
}

/** Pi reads each of these as a single flag, though it looks like `-n` with a value, or like a cluster. */
const LONG_SPELLINGS = new Map([
  ['-na', '--no-approve'],
  ['-nbt', '--no-builtin-tools'],
  ['-nc', '--no-context-files'],
  ['-ne', '--no-extensions'],
  ['-np', '--no-prompt-templates'],
  ['-ns', '--no-skills'],
  ['-nt', '--no-tools'],
  ['-xt', '--exclude-tools'],
])

class PiParser extends ArgumentParser {
  override parse(args: string[]): ParsedArguments {
    return super.parse(args.map((word) => LONG_SPELLINGS.get(word) ?? word))
  }
}

export const parser: ArgumentParser = new PiParser(grammar)
