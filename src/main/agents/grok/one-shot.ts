import * as z from 'zod'
import type { OneShot } from '../history-contract'
import { parseJson } from '../kit/files'
import { optionalText } from '../kit/loose-json'
import { checkExtraArguments } from '../kit/one-shot'
import { parser } from './arguments'
import { rules } from './rules'

const REFUSED = `--continue --cwd --fork-session --output-format --restore-code --resume
  --session-id --worktree`.split(/\s+/)
/** Grok refuses any other flag that is given twice. */
const REPEATABLE = ['--allow', '--deny']

const Answer = z.object({ sessionId: optionalText, text: optionalText, message: optionalText })

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, ({ name }) => REFUSED.includes(name))
    const given = parser.parse(extraArgs).flags.map(({ name }) => name)
    const parts = rules.resume(request)
    const settings = parser
      .parse(parts.args)
      .flags.filter(({ name }) => REPEATABLE.includes(name) || !given.includes(name))
      .flatMap(({ words }) => words)
    const args = [...settings, ...extraArgs, '--output-format=json', `--single=${prompt}`]
    return { ...parts, args }
  },
  read({ stdout }) {
    const { sessionId = null, text = '', message = null } = parseJson(stdout, Answer) ?? {}
    return { sessionId, text, error: message }
  },
}
