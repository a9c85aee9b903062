// Tells which agent a command starts, and where the agent's own arguments begin.
import { basename } from 'node:path'
import type { AgentId } from '../../shared/protocol/agents'
import { programName } from '../platform/programs'
import type { AgentDescriptor } from './descriptor'
import { allAgents } from './lookup'
import { AGENTS } from './registry'

/** Null removes a variable. */
export type EnvironmentDifference = Record<string, string | null>

/** From the `wrappers` setting: a program's name or path, and the agent it forwards to. */
export type DeclaredWrappers = Record<string, AgentId>

export interface AgentCommand {
  agent: AgentDescriptor
  program: string[]
  args: string[]
  /** The program is a declared wrapper, not the agent itself. */
  wrapped: boolean
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s

/** Programs that fetch or interpret another, with those of their flags that take a value. */
const RUNNERS: { name: RegExp; valued: string[] }[] = [
  { name: /^(npx|bunx|pnpx)$/, valued: ['-p', '--package'] },
  { name: /^uvx$/, valued: ['--from', '--with', '-p', '--python'] },
  { name: /^(node|bun)$/, valued: ['-r', '--require', '--import'] },
  { name: /^python[\d.]*$/, valued: ['-X', '-W'] },
]

/** Takes leading `NAME=value` words and `env` off a command, as the change that they make. */
export function splitEnvironment(argv: string[]): { env: EnvironmentDifference; argv: string[] } {
  const env: EnvironmentDifference = {}
  let afterEnv = false
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] ?? ''
    const [, name, value] = ASSIGNMENT.exec(word) ?? []
    if (name) env[name] = value ?? ''
    else if (programName(word) === 'env') afterEnv = true
    else if (afterEnv && (word === '-u' || word === '--unset')) env[argv[++index] ?? ''] = null
    else if (afterEnv && word.startsWith('--unset=')) env[word.slice('--unset='.length)] = null
    else if (afterEnv && word === '--') continue
    // Another flag of env, such as -i or -C, changes more than variables.
    else if (word.startsWith('-')) break
    else return { env, argv: argv.slice(index) }
  }
  return { env: {}, argv }
}

/** The names under which the agent is a program of its own. */
export function programNamesOf({
  defaultCommand,
  aliases = [],
  programWords = [],
}: AgentDescriptor): string[] {
  return programWords.length > 1 ? [] : [programName(defaultCommand[0]), ...aliases]
}

function agentByProgram(word: string): AgentDescriptor | undefined {
  return allAgents().find((agent) => programNamesOf(agent).includes(programName(word)))
}

function agentByWords([first = '', ...rest]: string[]): AgentDescriptor | undefined {
  return allAgents().find(
    ({ programWords: [program = '', ...words] = [] }) =>
      words.length > 0 &&
      programName(program) === programName(first) &&
      words.every((word, at) => word === rest[at]),
  )
}

/** `@scope/name@1.2`, `name==1.2`, a module, or a script inside the installed package. */
function agentByPackage(word: string): AgentDescriptor | undefined {
  const unversioned = word.replace(/(?<=.)(@[^/]*|[=<>~]=.*)$/, '')
  const path = word.replaceAll('\\', '/')
  return Object.values(AGENTS).find(({ packages }) =>
    packages.some((name) => name === unversioned || path.includes(`node_modules/${name}/`)),
  )
}

/** Null for other programs, and for wrappers that are neither known nor declared. */
export function recogniseAgent(argv: string[], wrappers: DeclaredWrappers): AgentCommand | null {
  const split = (agent: AgentDescriptor, length: number, wrapped = false): AgentCommand => ({
    agent,
    program: argv.slice(0, length),
    args: argv.slice(length),
    wrapped,
  })
  const [first = ''] = argv
  const declared = [first, basename(first)].find((name) => Object.hasOwn(wrappers, name))
  const forwardsTo = declared === undefined ? undefined : wrappers[declared]
  if (forwardsTo) return split(AGENTS[forwardsTo], 1, true)

  const direct = agentByWords(argv) ?? agentByProgram(first)
  if (direct) return split(direct, direct.programWords?.length ?? 1)

  const runner = RUNNERS.find(({ name }) => name.test(programName(first)))
  if (!runner) return null
  let index = 1
  while (argv[index]?.startsWith('-')) {
    if (['-c', '-e', '--call', '--eval'].includes(argv[index] ?? '')) return null
    index += runner.valued.includes(argv[index] ?? '') ? 2 : 1
  }
  const target = argv[index] ?? ''
  const agent = agentByProgram(target) ?? agentByPackage(target)
  return agent ? split(agent, index + 1) : null
}
