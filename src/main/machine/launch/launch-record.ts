import { randomId } from '../../../shared/protocol/pane'
import { type AgentCommand, type DeclaredWrappers, recogniseAgent } from '../../agents/command-line'
import type { Environment } from '../../agents/descriptor'
import { maskArguments } from '../../base/secrets'
import { recordEnvironment } from '../environment/variables'
import type { Launch } from '../store/records'

export interface NewLaunch {
  command: AgentCommand
  origin: Launch['origin']
  cwd: string
  /** The environment that the agent gets. */
  actual: Environment
  /** What a login in `cwd` gives. */
  login: Environment
  /** What the pane's first process was handed. */
  given: Environment
  fromSettings?: string[]
  wrapper?: string[] | null
}

/** What must be stored to start an agent the same way again. */
export function recordLaunch({ command, ...launch }: NewLaunch): Launch {
  const id = randomId('l')
  const { agent } = command
  const words = [...command.program, ...command.args]
  const argv = maskArguments(words)
  const namesCredential = (text: string): boolean =>
    /api[-_]?key|bearer_token/i.test(text) ||
    agent.variables.credentials.some((name) => text.includes(name))
  return {
    id,
    agent: agent.id,
    origin: launch.origin,
    kind: agent.classify(command.args) === 'service' ? 'service' : 'conversation',
    argv,
    cwd: launch.cwd,
    ...recordEnvironment({ ...launch, agent, salt: id }),
    credentialInArguments: words.some(
      (word, index) => word !== argv[index] && namesCredential(`${words[index - 1]} ${word}`),
    ),
    fromSettings: launch.fromSettings ? maskArguments(launch.fromSettings) : null,
    wrapper: launch.wrapper ? maskArguments(launch.wrapper) : null,
    unhooked: null,
  }
}

/** The same launch, less any flag that skips permission prompts. */
export function withoutBypass(launch: Launch, wrappers: DeclaredWrappers): Launch {
  const strip = (argv: string[]): string[] => {
    const command = recogniseAgent(argv, wrappers)
    if (!command?.agent.bypassFlag(command.args)) return argv
    const { agent, program, args } = command
    const request = { program, args, cwd: launch.cwd, env: {}, session: null, keepBypass: false }
    return [...program, ...agent.resume(request).args]
  }
  const argv = strip(launch.argv)
  if (argv === launch.argv) return launch
  // The command in settings would bring the flag back.
  return { ...launch, argv, wrapper: launch.wrapper && strip(launch.wrapper), fromSettings: null }
}
