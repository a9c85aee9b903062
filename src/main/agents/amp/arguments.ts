import type { CommandKind } from '../descriptor'
import { ArgumentParser, type Grammar, hasOtherFlag } from '../kit/arguments'

export const grammar: Grammar = {
  takesPrompt: false,
  abbreviations: false,
  subcommands:
    `apps clone completions config diagnostics domains files git-setup help l last login logout mcp
    net oauth-clients orb orb-spawner permission permissions plugin plugins portal projects report
    report-bug runner secrets skill skills svc t thread threads tool tools top up update usage
    version`.split(/\s+/),
  flags: {
    keep: {
      none: [
        '--amp-env',
        '--color',
        '--fast',
        '--ide',
        '--no-color',
        '--no-ide',
        '--no-notifications',
        '--no-remote-control-terminal',
        '--notifications',
        '--remote-control-terminal',
      ],
      one: [
        '--executor',
        '--features',
        '--label -l',
        '--log-file',
        '--log-level',
        '--mcp-config',
        '--mode -m',
        '--orb-size',
        '--settings-file',
        '--visibility',
      ],
      optional: ['--project'],
    },
    // These work only with --execute.
    drop: {
      none: ['--no-archive-after-execute'],
      one: ['--attach', '--runner-dir', '--title'],
      optional: ['--plugin-ready-timeout'],
    },
    other: {
      none: [
        '--help -h',
        '--no-tui',
        // Written as `-ox`.
        '--orb-execute -o',
        '--stream-json',
        '--stream-json-input',
        '--stream-json-thinking',
        '--version -V -v',
      ],
      optional: ['--execute -x'],
    },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

const OPENS_THREAD = /^(|(l|last)( .*)?|(t|threads?) (c|continue)( .*)?)$/

export function classify(args: string[]): CommandKind {
  const parsed = parser.parse(args)
  const command = [parsed.subcommand ?? [], parsed.operands].flat().join(' ')
  return OPENS_THREAD.test(command) && !hasOtherFlag(parsed) ? 'conversation' : 'other'
}
