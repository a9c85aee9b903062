import { basename, resolve } from 'node:path'
import type { CommandKind, CommandParts, ResumeRequest } from '../../descriptor'
import { type CommandRules, commandRules } from '../command-rules'
import { BYPASS_FLAGS } from './flags'
import type { Member } from './member'
import { SESSION_ID, storeVariables } from './store'

export function commandsOf(member: Member): CommandRules {
  const { parser, leadElsewhere } = member
  const rules = commandRules({
    parser,
    sessionId: SESSION_ID,
    resumeFlag: '--session',
    forkFlag: '--fork',
    leadElsewhere,
    isBypass: ({ name, values }) => BYPASS_FLAGS.includes(name) && values[0] !== 'false',
    storeVariables: (store, place) => storeVariables(member, store, place),
  })

  function classify(args: string[]): CommandKind {
    const { subcommand, flags } = parser.parse(args)
    const serves = subcommand === 'serve' || subcommand === 'web'
    return serves && flags.every(({ role }) => role !== 'other') ? 'service' : rules.classify(args)
  }

  /** A session returns to its own folder. A new session needs the project, unless the pane has moved there. */
  function resume(request: ResumeRequest): CommandParts {
    const { args, cwd, session } = request
    const parts = rules.resume(request)
    const [project] = parser.parse(args).operands
    if (session || !project || project.startsWith('-')) return parts
    const hasMoved = basename(resolve(cwd, project)) === basename(cwd) && /^[^/\\]/.test(project)
    return hasMoved ? parts : { ...parts, args: [project, ...parts.args] }
  }

  const { requestedSession, bypassFlag, fork } = rules
  return { classify, resume, requestedSession, bypassFlag, fork }
}
