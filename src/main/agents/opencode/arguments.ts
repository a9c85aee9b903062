import { basename, resolve } from 'node:path'
import type { CommandKind, CommandParts, ResumeRequest } from '../descriptor'
import { ArgumentParser, type Grammar } from '../kit/arguments'
import { commandRules } from '../kit/command-rules'
import { SESSION_ID, storeVariables } from './store'

export const BYPASS_FLAGS: string[] = ['--auto', '--yolo', '--dangerously-skip-permissions']

export const grammar: Grammar = {
  // A bare word is the project's folder.
  takesPrompt: false,
  abbreviations: false,
  subcommands: `acp agent attach auth completion console db debug export generate github import mcp
    models plug plugin pr providers run serve session stats uninstall upgrade web`.split(/\s+/),
  flags: {
    keep: {
      none: [...BYPASS_FLAGS, '--mdns', '--mini', '--no-replay', '--print-logs', '--pure'],
      one: [
        '--agent',
        '--hostname',
        '--log-level',
        '--mdns-domain',
        '--model -m',
        '--port',
        '--replay-limit',
      ],
      many: ['--cors'],
    },
    drop: { none: ['--continue -c', '--fork'], one: ['--session -s', '--prompt'] },
    other: { none: ['--help -h', '--version -v'] },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

const rules = commandRules({
  parser,
  sessionId: SESSION_ID,
  resumeFlag: '--session',
  forkFlag: '--fork',
  leadElsewhere: ['--continue', '--fork'],
  isBypass: ({ name, values }) => BYPASS_FLAGS.includes(name) && values[0] !== 'false',
  storeVariables,
})

export const { requestedSession, bypassFlag, fork } = rules

export function classify(args: string[]): CommandKind {
  const { subcommand, flags } = parser.parse(args)
  const serves = subcommand === 'serve' || subcommand === 'web'
  return serves && flags.every(({ role }) => role !== 'other') ? 'service' : rules.classify(args)
}

/** A session returns to its own folder. A new session needs the project, unless the pane has moved there. */
export function resume(request: ResumeRequest): CommandParts {
  const { args, cwd, session } = request
  const parts = rules.resume(request)
  const [project] = parser.parse(args).operands
  if (session || !project || project.startsWith('-')) return parts
  const hasMoved = basename(resolve(cwd, project)) === basename(cwd) && /^[^/\\]/.test(project)
  return hasMoved ? parts : { ...parts, args: [project, ...parts.args] }
}
