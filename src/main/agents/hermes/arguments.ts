import type { CommandKind, CommandParts, Invocation, ResumeRequest } from '../descriptor'
import {
  ArgumentParser,
  findFlag,
  type Grammar,
  hasOtherFlag,
  type ParsedArguments,
  settingsOf,
} from '../kit/arguments'
import { againstFrozen } from './frozen-flags'
import { gatewayOf } from './gateway'
import { chooseStore, pinStore } from './profiles'
import { SESSION_ID } from './store'

export const grammar: Grammar = {
  takesPrompt: false,
  abbreviations: true,
  subcommands: `acp auth backup bundles chat checkpoints claw completion computer-use config console
    cron curator dashboard debug desktop doctor dump fallback gateway gui hooks import insights
    journey kanban learning login logout logs lsp mcp memory memory-graph migrate moa model pairing
    pets plugins portal postinstall profile project prompt-size proxy secrets security send serve
    sessions setup skills slack status tools uninstall update version webhook whatsapp
    whatsapp-cloud`.split(/\s+/),
  flags: {
    keep: {
      none: [
        '--accept-hooks',
        '--checkpoints',
        '--dev',
        '--ignore-rules',
        '--ignore-user-config',
        '--native --tui-native',
        '--no-restore-cwd',
        '--pass-session-id',
        '--safe-mode',
        '--verbose -v',
        '--yolo',
      ],
      one: [
        '--base-url',
        '--max-turns',
        '--model -m',
        '--provider',
        '--reasoning',
        '--run-budget',
        '--skills -s',
        '--source',
        '--toolsets -t',
      ],
    },
    drop: {
      // Later versions have --create-if-missing, --format, --in and --query-file.
      none: ['--cli', '--tui', '--quiet -Q', '--worktree -w', '--create-if-missing'],
      one: [
        '--profile -p',
        '--query -q',
        '--image',
        '--usage-file',
        '--format',
        '--in',
        '--query-file',
      ],
      phrase: ['--resume -r', '--continue -c'],
    },
    other: { none: ['--help -h', '--version -V'], optional: ['--oneshot -z'] },
  },
}

/** Hermes knows these flags only after the word `chat`. */
const CHAT_ONLY = [
  '--base-url',
  '--checkpoints',
  '--max-turns',
  '--run-budget',
  '--source',
  '--verbose',
]

export const parser: ArgumentParser = new ArgumentParser(grammar)

function profileFlagIn({ flags }: ParsedArguments): string | undefined {
  return flags.find((flag) => flag.name === '--profile')?.values[0]
}

export function storeOf(invocation: Invocation): string {
  return chooseStore(profileFlagIn(parser.parse(invocation.args)), invocation)
}

export function classify(args: string[]): CommandKind {
  const parsed = parser.parse(args)
  const { subcommand, operands } = parsed
  if (hasOtherFlag(parsed)) return 'other'
  if (subcommand === 'gateway') return (operands[0] ?? 'run') === 'run' ? 'service' : 'other'
  // Plugins add subcommands, and Hermes takes no prompt as a bare word.
  if ((subcommand ?? 'chat') !== 'chat' || operands.length > 0) return 'other'
  // The TUI takes a query as its first prompt and stays open; for the classic interface, see `mayStayOpen`.
  const staysOpen = findFlag(parsed, '--tui') && !findFlag(parsed, '--cli')
  const hasQuery = findFlag(parsed, '--query', '--query-file', '--image')
  return hasQuery && !staysOpen ? 'other' : 'conversation'
}

/** From 0.20 on, the classic interface stays open after a query too, if it is on a terminal. */
export function mayStayOpen(args: string[]): boolean {
  const parsed = parser.parse(args)
  return (
    classify(args) === 'other' &&
    parsed.subcommand === 'chat' &&
    !hasOtherFlag(parsed) &&
    !findFlag(parsed, '--quiet', '--format') &&
    findFlag(parsed, '--query', '--query-file', '--image') !== undefined
  )
}

export function requestedSession(args: string[]): string | null {
  const id = findFlag(parser.parse(args), '--resume')?.values.join(' ') ?? ''
  return SESSION_ID.test(id) ? id : null
}

export function bypassFlag(args: string[]): string | null {
  return findFlag(parser.parse(args), '--yolo')?.name ?? null
}

function needsChatWord({ flags, subcommand }: ParsedArguments): boolean {
  return flags.some(({ name, role }) => {
    // A flag that the table lacks may also be chat-only.
    const mayBeChatOnly = subcommand === 'chat' && !parser.knows(name)
    return role === 'keep' && (CHAT_ONLY.includes(name) || mayBeChatOnly)
  })
}

function profileFor(parsed: ParsedArguments, request: ResumeRequest): CommandParts {
  if (request.session?.store) return pinStore(request.session.store, request)
  const named = profileFlagIn(parsed)
  // With no store on record, the choice is left to Hermes, as it was at the launch.
  return { args: named ? ['-p', named] : [], env: {} }
}

export function resume(request: ResumeRequest): CommandParts {
  const { args, session, keepBypass } = request
  if (classify(args) === 'service') return { args, env: {} }
  const parsed = parser.parse(args)
  const profile = profileFor(parsed, request)
  const gateway = session && gatewayOf(session)
  const frozen = gateway && againstFrozen(parsed.flags, gateway.frozen, keepBypass)
  const leftOut = [...(frozen?.leftOut ?? []), ...(keepBypass ? [] : ['--yolo'])]
  const settings = settingsOf(parsed, ({ name }) => leftOut.includes(name))
  return {
    ...settings,
    ...(frozen && { warnings: frozen.warnings }),
    env: profile.env,
    args: [
      ...profile.args,
      ...(needsChatWord(parsed) ? ['chat'] : []),
      '--tui',
      ...settings.args,
      // Last, because Hermes joins the bare words that follow onto the id.
      ...(session ? ['--resume', session.id] : []),
    ],
  }
}
