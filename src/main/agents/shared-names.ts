// Tells an agent from unrelated programs that have one of its names.
import { realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { findProgram } from '../platform/programs'
import { recogniseAgent } from './command-line'
import type { Environment } from './descriptor'
import { allAgents } from './lookup'

/**
 * Gives a command the agent's own name where it starts the agent by a `sharedName`. A record then
 * never holds a name that another program could have taken by the next start.
 */
export function underOwnName(argv: string[], env: Environment, cwd: string): string[] {
  const [word = '', ...args] = argv
  const agent = allAgents().find(({ sharedName }) => sharedName === basename(word))
  // A custom agent may have the name as its own.
  if (!agent || recogniseAgent(argv, {})) return argv
  const [name] = agent.defaultCommand
  const file = findProgram(word, env, cwd)
  const own = file && findProgram(join(dirname(file), name), env, cwd)
  if (!file || !own || realpathSync(file) !== realpathSync(own)) return argv
  return [word === basename(word) ? name : own, ...args]
}
