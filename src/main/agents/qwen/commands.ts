import * as z from 'zod'
import type { CommandKind } from '../descriptor'
import type { OneShot } from '../history-contract'
import { findFlag } from '../kit/arguments'
import { type CommandRules, commandRules } from '../kit/command-rules'
import { parseJson } from '../kit/files'
import { isYolo } from '../kit/gemini-family'
import { checkExtraArguments, checkPrompt } from '../kit/one-shot'
import { UUID } from '../kit/session-ids'
import { parser } from './arguments'
import { storeVariables } from './store'

const LEAVING_COMMANDS = ['branch', 'cd', 'clear', 'continue', 'new', 'reset', 'resume']

const Result = z.object({
  type: z.literal('result'),
  session_id: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
})
/** Qwen Code prints every message, and the result last. */
const Output = z.preprocess((value) => (Array.isArray(value) ? value.at(-1) : value), Result)

export const rules: CommandRules = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  forkFlag: '--fork-session',
  leadElsewhere: ['--continue', '--fork-session'],
  isBypass: isYolo,
  storeVariables,
})

/** A bare prompt is answered once, without the interface. */
export function classify(args: string[]): CommandKind {
  const parsed = parser.parse(args)
  const isOneShot = parsed.operands.length > 0 && !findFlag(parsed, '--prompt-interactive')
  return isOneShot ? 'other' : rules.classify(args)
}

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(
      parser,
      extraArgs,
      ({ role, name }) => role === 'drop' || name.endsWith('chat-recording'),
    )
    checkPrompt(prompt, 'Qwen Code', LEAVING_COMMANDS)
    const parts = rules.resume(request)
    const args = [...parts.args, ...extraArgs, '--output-format', 'json']
    return { ...parts, args, input: prompt }
  },
  read({ stdout }) {
    const output = parseJson(stdout.trim().split('\n').at(-1) ?? '', Output)
    const error = output?.is_error ? (output.error?.message ?? 'It gave no cause.') : null
    return { sessionId: output?.session_id ?? null, text: output?.result ?? '', error }
  },
}
