import type { OneShot } from '../history-contract'
import { parseLine } from '../kit/line-reader'
import { fieldsOf, stringOf, textOf } from '../kit/loose-json'
import { checkExtraArguments } from '../kit/one-shot'
import { parser } from './arguments'
import { resume } from './commands'

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, (flag) => {
      return flag.role === 'drop' || flag.name === '--session-dir'
    })
    const parts = resume(request)
    const args = [...parts.args, ...extraArgs, '--mode', 'json', '--print']
    return { ...parts, args, input: prompt }
  },
  read({ stdout }) {
    const lines = stdout.split('\n').flatMap((line) => parseLine(line).values)
    const answer = lines
      .filter(({ type }) => type === 'message_end')
      .map(({ message }) => fieldsOf(message))
      .findLast(({ role }) => role === 'assistant')
    // In this mode a failed turn still exits with 0.
    const hasFailed = answer?.stopReason === 'error' || answer?.stopReason === 'aborted'
    return {
      sessionId: stringOf(lines.find(({ type }) => type === 'session')?.id) ?? null,
      text: textOf(answer?.content),
      error: hasFailed ? (stringOf(answer.errorMessage) ?? 'It gave no cause.') : null,
    }
  },
}
