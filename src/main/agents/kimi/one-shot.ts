import * as z from 'zod'
import type { OneShot } from '../history-contract'
import { settingsOf } from '../kit/arguments'
import { parseJson } from '../kit/files'
import { checkExtraArguments } from '../kit/one-shot'
import { parser, rules } from './arguments'

/** Kimi refuses these beside `--prompt`, which never asks for permission anyway. */
const MODES = ['--auto', '--plan', '--yolo']

const Line = z.object({
  role: z.string(),
  content: z.string().optional(),
  session_id: z.string().optional(),
})

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, ({ role }) => role === 'drop')
    const { args } = settingsOf(parser.parse(request.args), ({ name }) => MODES.includes(name))
    const parts = rules.resume({ ...request, args })
    // Kimi takes no prompt from standard input. Joined with `=`, a prompt cannot read as a flag.
    const turn = ['--output-format', 'stream-json', `--prompt=${prompt}`]
    return { ...parts, args: [...parts.args, ...extraArgs, ...turn] }
  },
  read({ stdout }) {
    const lines = stdout.split('\n').flatMap((line) => parseJson(line, Line) ?? [])
    return {
      sessionId: lines.findLast(({ session_id }) => session_id)?.session_id ?? null,
      text: lines.findLast(({ role, content }) => role === 'assistant' && content)?.content ?? '',
      // A failure shows in its status, with the cause on standard error.
      error: null,
    }
  },
}
