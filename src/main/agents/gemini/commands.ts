import * as z from 'zod'
import { HostError } from '../../../shared/protocol/messages'
import type { CommandParts, ResumeRequest, SessionRef } from '../descriptor'
import type { OneShot } from '../history-contract'
import { type CommandRules, commandRules } from '../kit/command-rules'
import { parseJson } from '../kit/files'
import { isYolo } from '../kit/gemini-family'
import { checkExtraArguments, checkPrompt } from '../kit/one-shot'
import { UUID } from '../kit/session-ids'
import { parser } from './arguments'
import { chatsOf, storeOf, storeVariables } from './store'

const LEAVING_COMMANDS = ['chat', 'clear', 'new', 'resume']

const Output = z.object({
  session_id: z.string().optional(),
  response: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
})

export const rules: CommandRules = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  leadElsewhere: ['--session-file', '--session-id'],
  isBypass: isYolo,
  storeVariables,
})

/** Importing a chat's file gives a copy under a new id. */
export function fork(request: ResumeRequest & { session: SessionRef }): CommandParts {
  const store = request.session.store ?? storeOf(request)
  const [chat] = chatsOf({ id: request.session.id, store })
  if (!chat) throw new HostError('failed', `Session ${request.session.id} is not in ${store}.`)
  const parts = rules.resume({ ...request, session: null })
  const args = [...parts.args, '--session-file', chat]
  return { ...parts, ...storeVariables(store, request), args }
}

/** The JSON is indented, and may come after warnings. */
function outputIn(text: string): z.infer<typeof Output> | null {
  return parseJson([...text.matchAll(/^\{$.*?^\}/gms)].at(-1)?.[0] ?? '', Output)
}

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, ({ role }) => role === 'drop')
    checkPrompt(prompt, 'Gemini CLI', LEAVING_COMMANDS)
    const parts = rules.resume(request)
    const args = [...parts.args, ...extraArgs, '--output-format', 'json']
    return { ...parts, args, input: prompt }
  },
  read({ stdout, stderr }) {
    const output = outputIn(stdout) ?? outputIn(stderr)
    return {
      sessionId: output?.session_id ?? null,
      text: output?.response ?? '',
      error: output?.error?.message ?? null,
    }
  },
}
