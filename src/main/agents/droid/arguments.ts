import type { CommandParts, ResumeRequest } from '../descriptor'
import { ArgumentParser, findFlag, type Grammar } from '../kit/arguments'
import { commandRules } from '../kit/command-rules'
import { UUID } from '../kit/session-ids'
import { storeVariables } from './store'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: 'computer daemon doctor exec find help mcp plugin resume search update'.split(' '),
  paths: { needed: ['--append-system-prompt-file', '--cwd', '--settings'], changesFolder: '--cwd' },
  flags: {
    keep: {
      none: ['--disable-builtin-skills', '--use-spec'],
      one: [
        '--append-system-prompt',
        '--append-system-prompt-file',
        '--auto',
        '--cwd',
        '--settings',
      ],
    },
    drop: {
      none: ['--last'],
      one: ['--worktree-dir'],
      // `--fork` takes an id, except after `resume`.
      optional: ['--resume -r', '--fork', '--worktree -w'],
    },
    other: { none: ['--help -h', '--version -v'] },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

const LEAD_ELSEWHERE = ['--fork', '--last']

const usual = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  leadElsewhere: LEAD_ELSEWHERE,
  isBypass: ({ name, values }) => name === '--auto' && values[0] === 'high',
  storeVariables,
})

/** `droid resume ID` is another spelling of `droid --resume ID`. */
export const rules: typeof usual = {
  ...usual,
  classify(args) {
    const { subcommand, flags } = parser.parse(args)
    return usual.classify(subcommand === 'resume' ? flags.flatMap(({ words }) => words) : args)
  },
  requestedSession(args) {
    const parsed = parser.parse(args)
    if (parsed.subcommand !== 'resume') return usual.requestedSession(args)
    const [id = ''] = parsed.operands
    return UUID.test(id) && !findFlag(parsed, ...LEAD_ELSEWHERE) ? id : null
  },
  fork(request: ResumeRequest): CommandParts {
    const parts = usual.resume(request)
    return { ...parts, args: parts.args.with(-2, '--fork') }
  },
}
