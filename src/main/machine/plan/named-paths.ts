// Flags that name a file or folder which has gone since the launch, such as `--settings FILE`.
import { resolve } from 'node:path'
import type {
  AgentDescriptor,
  CommandParts,
  NamedPath,
  ResumeRequest,
} from '../../agents/descriptor'
import { homeOf } from '../../agents/kit/environment'
import { withHome } from '../../base/home'
import { SECRET_MASK } from '../../base/secrets'
import { pathProblem } from '../../platform/folders'
import type { AgentStores } from '../agent-stores/agent-stores'
import type { Intent } from '../launch/intent'

export interface LostPath extends NamedPath {
  /** The full path and what is wrong with it, as in "/a/b does not exist". */
  problem: string
}

/** What `<(command)` turns into. It meant something only to the process that it was given to. */
const PIPE = /^\/(dev|proc\/self)\/fd\/\d+$/

async function problemWith(
  named: NamedPath,
  { invocation, wrapped }: Intent,
): Promise<string | null> {
  const { cwd, env } = invocation
  const [path = '', within] = [named.path, named.within].map(
    (text) => text && withHome(text, homeOf(env)),
  )
  // A wrapper may change folder first.
  if (path.includes(SECRET_MASK) || (wrapped && resolve(cwd, path) !== resolve('/', path)))
    return null
  if (PIPE.test(path)) return `${path} was a pipe, which has closed`
  const full = resolve(cwd, path)
  const problem = await pathProblem(full)
  if (problem && within && !(await pathProblem(resolve(cwd, within, path)))) return null
  return problem && `${full} ${problem}`
}

/** Paths in a container cannot be seen from here, and so are never lost. */
async function lostPathsIn(
  agent: AgentDescriptor,
  args: string[],
  intent: Intent,
): Promise<LostPath[]> {
  const named = intent.invocation.container ? [] : (agent.pathsIn?.(args) ?? [])
  const problems = await Promise.all(named.map((one) => problemWith(one, intent)))
  return named.flatMap((one, at) => (problems[at] ? { ...one, problem: problems[at] } : []))
}

/** The resume's command. With `force` it lacks the needed paths that are lost. */
export async function commandAndLostPaths(
  stores: Pick<AgentStores, 'resume'>,
  { descriptor, intent }: { descriptor: AgentDescriptor; intent: Intent },
  request: ResumeRequest,
  force: boolean,
): Promise<{ command: CommandParts; lostPaths: LostPath[] }> {
  const command = await stores.resume(descriptor, request)
  const lostPaths = await lostPathsIn(descriptor, command.args, intent)
  const needed = lostPaths.filter(({ isNeeded }) => isNeeded)
  const flags = force && needed.length > 0 && descriptor.withoutPaths?.(command.args, needed)
  if (!flags) return { command, lostPaths }
  const { args } = await stores.resume(descriptor, { ...request, args: flags })
  return { command: { ...command, args }, lostPaths }
}

/** Leaving out a file of settings or rules can loosen permissions, so only the user may choose it. */
export function pathRefusal(agentName: string, lostPaths: LostPath[]): string | null {
  const needed = lostPaths.filter(({ isNeeded }) => isNeeded)
  if (needed.length === 0) return null
  const causes = needed.map(({ flag, problem }) => `${flag}, and ${problem}`).join('; and with ')
  return (
    `${agentName} was started with ${causes}. Put it back and retry, or resume anyway, ` +
    'without it and without any limits that it set.'
  )
}

export function pathWarnings(agentName: string, lostPaths: LostPath[]): string[] {
  return lostPaths.map(({ flag, problem, isNeeded }) =>
    isNeeded
      ? `${flag} is left out, since ${problem}. Any limits that it set no longer hold.`
      : `${problem}, so ${agentName} does without what ${flag} added.`,
  )
}
