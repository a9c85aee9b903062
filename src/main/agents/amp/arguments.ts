import {
  ArgumentParser,
  type Flag,
  findFlag,
  type Grammar,
  hasOtherFlag,
  type ParsedArguments,
  settingsOf,
} from '../kit/arguments'
import type { CommandRules } from '../kit/command-rules'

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
        '--dangerously-allow-all',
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
    // These choose a thread, or work only with --execute.
    drop: {
      none: ['--last', '--pick', '--no-archive-after-execute'],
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

const parser = new ArgumentParser(grammar)

export const THREAD_ID = /^T-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

const OPENS_THREAD = /^(|(l|last)( .*)?|(t|threads?) (c|continue)( .*)?)$/
/** Of several threads, Amp shows the first. */
const NAMES_THREAD = /^(?:t|threads?) (?:c|continue) (\S+)/

function commandIn({ subcommand, operands }: ParsedArguments): string {
  return [subcommand ?? [], operands].flat().join(' ')
}

const isBypass = ({ name }: Flag): boolean => name === '--dangerously-allow-all'

/** Replayed, it could share a thread that the user has since made private. */
const isSharing = ({ name, values: [level = ''] }: Flag): boolean =>
  name === '--visibility' && ['public', 'unlisted', 'workspace', 'group'].includes(level)

export const rules: CommandRules = {
  classify(args) {
    const parsed = parser.parse(args)
    return OPENS_THREAD.test(commandIn(parsed)) && !hasOtherFlag(parsed) ? 'conversation' : 'other'
  },
  requestedSession(args) {
    const parsed = parser.parse(args)
    const [, id = ''] = NAMES_THREAD.exec(commandIn(parsed)) ?? []
    return THREAD_ID.test(id) && !findFlag(parsed, '--last', '--pick') ? id : null
  },
  bypassFlag: (args) => parser.parse(args).flags.find(isBypass)?.name ?? null,
  resume({ args, session, keepBypass }) {
    const isLeftOut = (flag: Flag): boolean =>
      (!keepBypass && isBypass(flag)) || (session !== null && isSharing(flag))
    const settings = settingsOf(parser.parse(args), isLeftOut)
    const opening = session ? ['threads', 'continue', session.id] : []
    return { ...settings, env: {}, args: [...opening, ...settings.args] }
  },
}
