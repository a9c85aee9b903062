// Pi is resumed by id, never by file: given a missing file, it starts a new session unannounced.

import type { CommandParts, ResumeRequest } from '../descriptor'
import { type CommandRules, commandRules } from '../kit/command-rules'
import { parser, SESSION_ID, savesNothing } from './arguments'
import { storeVariables } from './location'

const shape = { parser, sessionId: SESSION_ID, leadElsewhere: ['--fork', '--no-session'] }
const resuming = commandRules({ ...shape, resumeFlag: '--session' })
const forking = commandRules({ ...shape, resumeFlag: '--fork' })

function inStore(parts: CommandParts, request: ResumeRequest): CommandParts {
  const store = request.session?.store
  return store ? { ...parts, env: storeVariables(store, request) } : parts
}

export function resume(request: ResumeRequest): CommandParts {
  const parts = inStore(resuming.resume(request), request)
  const staysUnsaved = !request.session && savesNothing(request.args)
  return staysUnsaved ? { ...parts, args: [...parts.args, '--no-session'] } : parts
}

export const commands: CommandRules = {
  ...resuming,
  resume,
  fork: (request) => inStore(forking.resume(request), request),
}
