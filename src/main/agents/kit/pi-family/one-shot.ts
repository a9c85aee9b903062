import type { OneShot } from '../../history-contract'
import type { ArgumentParser } from '../arguments'
import type { CommandRules } from '../command-rules'
import { parseLine } from '../line-reader'
import { fieldsOf, stringOf, textOf } from '../loose-json'
import { checkExtraArguments } from '../one-shot'

export function oneShotOf(parser: ArgumentParser, { resume }: CommandRules): OneShot {
  return {
    command(request) {
      const { prompt, extraArgs } = request
      checkExtraArguments(parser, extraArgs, (flag) => {
        return flag.role === 'drop' || ['--session-dir', '--profile'].includes(flag.name)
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
      // In this mode Pi exits with 0 after a failed turn.
      const hasFailed = answer?.stopReason === 'error' || answer?.stopReason === 'aborted'
      return {
        sessionId: stringOf(lines.find(({ type }) => type === 'session')?.id) ?? null,
        text: textOf(answer?.content),
        error: hasFailed ? (stringOf(answer.errorMessage) ?? 'It gave no cause.') : null,
      }
    },
  }
}
