import * as z from 'zod'
import type { OneShot } from '../history-contract'
import { parseJson } from '../kit/files'
import { checkExtraArguments, checkPrompt } from '../kit/one-shot'
import { parser, rules } from './arguments'

const REFUSED = `--continue --fork-session --from-pr --input-format --no-session-persistence
  --output-format --resume --session-id --teleport --tmux --worktree`.split(/\s+/)
const LEAVING_COMMANDS = ['branch', 'clear', 'continue', 'fork', 'new', 'reset', 'resume']

const Result = z.object({
  type: z.literal('result'),
  session_id: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
})
/** With `--verbose`, Claude Code prints every message, and the result last. */
const Output = z.preprocess((value) => (Array.isArray(value) ? value.at(-1) : value), Result)

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, ({ name }) => REFUSED.includes(name))
    checkPrompt(prompt, 'Claude Code', LEAVING_COMMANDS)
    const parts = rules.resume(request)
    const args = [...parts.args, ...extraArgs, '--print', '--output-format', 'json']
    return { ...parts, args, input: prompt }
  },
  read({ stdout }) {
    const output =
      parseJson(stdout, Output) ?? parseJson(stdout.trim().split('\n').at(-1) ?? '', Output)
    const text = output?.result ?? ''
    const error = output?.is_error ? text || output.errors?.join(' ') || 'It gave no cause.' : null
    return { sessionId: output?.session_id ?? null, text, error }
  },
}
