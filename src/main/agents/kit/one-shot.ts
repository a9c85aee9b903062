import { HostError } from '../../../shared/protocol/messages'
import type { ArgumentParser, Flag } from './arguments'

/** Throws unless the user's own arguments leave the session, the prompt and the output alone. */
export function checkExtraArguments(
  parser: ArgumentParser,
  args: string[],
  isRefused: (flag: Flag) => boolean,
): void {
  const { flags, subcommand, operands } = parser.parse(args)
  const flag = flags.find((given) => given.role === 'other' || isRefused(given))
  const word = flag?.words[0] ?? subcommand ?? operands[0] ?? args.find((arg) => arg === '--')
  if (word === undefined) return
  const why = 'it could change the session, the prompt or the form of the answer'
  throw new HostError('invalid', `"${word}" cannot be passed to the agent: ${why}.`)
}

/** Throws if the prompt is one of the slash commands with which the agent leaves its session. */
export function checkPrompt(prompt: string, agentName: string, leavingCommands: string[]): void {
  const [, command = ''] = /^\s*\/(\S+)/.exec(prompt) ?? []
  if (leavingCommands.includes(command))
    throw new HostError('invalid', `That command would take ${agentName} to another session.`)
}
