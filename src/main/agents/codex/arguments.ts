import type { CommandKind, CommandParts, ResumeRequest } from '../descriptor'
import {
  ArgumentParser,
  type Flag,
  findFlag,
  type Grammar,
  hasOtherFlag,
  type ParsedArguments,
  settingsOf,
} from '../kit/arguments'
import { type PathRules, pathRules } from '../kit/path-flags'
import { UUID } from '../kit/session-ids'
import { overrideIn } from './config'
import { storeVariables } from './store'

const BYPASS_EVERYTHING = '--dangerously-bypass-approvals-and-sandbox'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: `agents app app-server apply archive cloud completion debug delete doctor e exec
    exec-server execpolicy features fork help login logout mcp mcp-server migrate-nfs-db
    migrate-rollouts plugin queue remote-control resume review sandbox unarchive update`.split(
    /\s+/,
  ),
  paths: { needed: ['--cd'], optional: ['--add-dir'], changesFolder: '--cd' },
  flags: {
    keep: {
      none: [
        '--approve-for-me',
        `${BYPASS_EVERYTHING} --yolo`,
        '--dangerously-bypass-hook-trust',
        '--no-alt-screen',
        '--no-daemon',
        '--oss',
        '--search',
        '--strict-config',
      ],
      one: [
        '--add-dir',
        '--ask-for-approval -a',
        '--cd -C',
        '--config -c',
        '--disable',
        '--enable',
        '--local-provider',
        '--model -m',
        '--profile -p',
        '--sandbox -s',
      ],
    },
    drop: {
      none: ['--all', '--include-non-interactive', '--last', '--worktree'],
      many: ['--image -i'],
    },
    // With --cloud or --remote the session is another process's, and lives on without the pane.
    other: {
      none: ['--help -h', '--version -V', '--cloud'],
      one: ['--env', '--remote', '--remote-auth-token-env'],
    },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

export const paths: PathRules = pathRules(parser)

function isBypass(flag: Flag): boolean {
  if (flag.name === '--ask-for-approval') return flag.values[0] === 'never'
  const override = overrideIn(flag)
  if (override) return override.key === 'approval_policy' && override.value === 'never'
  return flag.name === BYPASS_EVERYTHING
}

export function classify(args: string[]): CommandKind {
  const parsed = parser.parse(args)
  const opensSession = [null, 'resume', 'fork'].includes(parsed.subcommand)
  return opensSession && !hasOtherFlag(parsed) ? 'conversation' : 'other'
}

export function requestedSession(args: string[]): string | null {
  const parsed = parser.parse(args)
  const [id = ''] = parsed.operands
  return parsed.subcommand === 'resume' && !findFlag(parsed, '--last') && UUID.test(id) ? id : null
}

export function bypassFlag(args: string[]): string | null {
  return parser.parse(args).flags.find(isBypass)?.words.join(' ') ?? null
}

/** A resumed session gets its last permissions back unasked, so leaving a flag out is too little. */
function inPlaceOfBypass(parsed: ParsedArguments): string[] {
  if (!parsed.flags.some(isBypass)) return []
  const chosen = parsed.flags.filter((flag) => !isBypass(flag)).map((flag) => flag.name)
  if (chosen.includes('--approve-for-me')) return []
  const wasUnconfined = findFlag(parsed, BYPASS_EVERYTHING) && !chosen.includes('--sandbox')
  return [
    ...(chosen.includes('--ask-for-approval') ? [] : ['-a', 'on-request']),
    ...(wasUnconfined ? ['-s', 'read-only'] : []),
  ]
}

export function resume(request: ResumeRequest): CommandParts {
  const { args, cwd, session, keepBypass } = request
  const parsed = parser.parse(args)
  // The record's folder has moved to the worktree, and -C would lead out of it again.
  const hadWorktree = session !== null && findFlag(parsed, '--worktree') !== undefined
  const settings = settingsOf(
    parsed,
    (flag) => (!keepBypass && isBypass(flag)) || (hadWorktree && flag.name === '--cd'),
  )
  if (!session) return { ...settings, env: {} }
  // Without -C, a session that began elsewhere stops at a question about which folder to use.
  const folder = findFlag(parsed, '--cd')?.role === 'keep' && !hadWorktree ? [] : ['-C', cwd]
  const permissions = keepBypass ? [] : inPlaceOfBypass(parsed)
  return {
    ...settings,
    ...storeVariables(session.store, request),
    args: ['resume', session.id, ...folder, ...settings.args, ...permissions],
  }
}

export function fork(request: ResumeRequest): CommandParts {
  const parts = resume(request)
  return { ...parts, args: parts.args.with(0, 'fork') }
}
