import { HostError } from '../../../shared/protocol/messages'
import type { ArgumentParser, Flag } from './arguments'

/** Throws unless the user's own arguments leave the session, the prompt and the output alone. */
export function checkExtraArguments(
  parser: ArgumentParser,
  args: string[],
  isRefused: (flag: Flag) => boolean,
): void {
  const { flags, subcommand, operands } = parser.parse(args)
  const flag = flags.find((one) => one.role === 'other' || isRefused(one))
  const word = flag?.words[0] ?? subcommand ?? operands[0] ?? args.find((one) => one === '--')
  if (word === undefined) return
  const why = 'it could change the session, the prompt or the form of the answer'
  throw new HostError('invalid', `"${word}" cannot be passed to the agent: ${why}.`)
}
