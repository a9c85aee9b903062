// Works out how an agent that no shim announced was started, from its process.
import { type AgentCommand, recogniseAgent, splitEnvironment } from '../../agents/command-line'
import type { Environment, Invocation } from '../../agents/descriptor'
import { splitCommands } from '../../agents/words'
import { type ProcessInfo, processTable } from '../../platform/processes'
import { findProgram, isInteractiveShell, programName, SHELL_NAMES } from '../../platform/programs'
import { cleanEnvironment } from '../environment/variables'
import { commandOfProcess, isOwnCmd, typedWrapper } from '../launch/shells'

/** An agent that runs in a pane, and that Reprise did not prepare. */
export interface Sighting {
  command: AgentCommand
  process: ProcessInfo
  /** The processes between the agent and the pane's shell or tmux, nearest first. */
  above: ProcessInfo[]
  behind?: 'tmux'
}

export interface SeenLaunch {
  command: AgentCommand
  invocation: Invocation
  wrapper: string[] | null
}

/** The outermost conversations in a tree. An agent's launcher, and what it runs, are parts of it. */
export function sightingsIn(tree: ProcessInfo[]): Sighting[] {
  const aboveOf = ({ parent }: ProcessInfo): ProcessInfo[] => {
    const next = tree.find(({ pid }) => pid === parent)
    return next ? [next, ...aboveOf(next)] : []
  }
  const agents = tree.flatMap((process) => {
    const command = recogniseAgent(commandOfProcess(process), {})
    return command ? { command, process, above: aboveOf(process) } : []
  })
  return agents
    .filter(({ above }) => !agents.some(({ process }) => above.includes(process)))
    .filter(({ command }) => command.agent.classify(command.args) === 'conversation')
}

/** `npx` runs its program through npm and `sh -c`, and tmux through `sh -c`. */
function isCarrier(entry: ProcessInfo): boolean {
  const [program = '', flag] = commandOfProcess(entry)
  const name = programName(program)
  return name === 'npm' || isOwnCmd(entry) || (SHELL_NAMES.includes(name) && flag === '-c')
}

/**
 * The process's own words can name a cache of `npx`, or a program inside the package. The typed
 * words outlast an update.
 */
function asTyped(own: AgentCommand, env: Environment, cwd: string): AgentCommand {
  const [typed, rival] = splitCommands(env.REPRISE_COMMAND ?? '', env)
    .map((words) => recogniseAgent(splitEnvironment(words).argv, {}))
    .filter((command) => command?.agent === own.agent)
  const isUsable =
    typed && !rival && findProgram(typed.program[0] ?? '', cleanEnvironment(env), cwd)
  return isUsable ? { ...own, program: typed.program } : own
}

/** Null where the system does not tell a process's exact variables and arguments. */
export async function launchOf(sighting: Sighting): Promise<SeenLaunch | null> {
  const { process, above, behind } = sighting
  const env = await processTable.environment(process.pid)
  const cwd = await processTable.cwd(process.pid)
  if (!env || !cwd) return null
  const command = asTyped(sighting.command, env, cwd)
  const shellAt = above.findIndex(({ argv }) => isInteractiveShell(argv))
  const between = above.slice(0, shellAt < 0 ? undefined : shellAt)
  const outermost = between.findLast((entry) => !isCarrier(entry))
  const typed = behind ? null : typedWrapper(env.REPRISE_COMMAND ?? '', env, cwd)
  const { program, args } = command
  return {
    command,
    invocation: { program, args, cwd, env: cleanEnvironment(env) },
    wrapper: typed ?? (outermost ? commandOfProcess(outermost) : null),
  }
}
