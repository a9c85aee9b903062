// Pi and OMP are resumed by id, never by file: given a missing file, they start a new session unannounced.

import type { CommandParts, Environment, ResumeRequest } from '../../descriptor'
import { type ArgumentParser, findFlag } from '../arguments'
import { type CommandRules, type CommandShape, commandRules } from '../command-rules'

export function savesNothing(parser: ArgumentParser, args: string[]): boolean {
  return findFlag(parser.parse(args), '--no-session') !== undefined
}

/** @param variablesFor the variables that lead the agent to the store of the request's session */
export function commandsOf(
  own: CommandShape,
  variablesFor: (store: string, request: ResumeRequest) => Environment,
): CommandRules {
  const shape = { ...own, leadElsewhere: ['--fork', '--no-session'] }
  const resuming = commandRules(shape)
  const forking = commandRules({ ...shape, resumeFlag: '--fork' })
  const inStore = (parts: CommandParts, request: ResumeRequest): CommandParts => {
    const store = request.session?.store
    return store ? { ...parts, env: variablesFor(store, request) } : parts
  }
  return {
    ...resuming,
    resume(request) {
      const parts = inStore(resuming.resume(request), request)
      const staysUnsaved = !request.session && savesNothing(own.parser, request.args)
      return staysUnsaved ? { ...parts, args: [...parts.args, '--no-session'] } : parts
    },
    fork: (request) => inStore(forking.resume(request), request),
  }
}
