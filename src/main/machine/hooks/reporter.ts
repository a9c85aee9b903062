// Tells a pane's own agent from the agents that it runs, which inherit its token.
import type { AgentDescriptor } from '../../agents/descriptor'
import { ancestryOf, isRunning } from '../../platform/processes'
import type { Run } from '../store/records'

type Reporter = NonNullable<Run['reporter']>

/** A daemon has the token of the pane that happened to start it, but works for every pane. */
export async function isFromSharedDaemon(
  { isSharedDaemon }: AgentDescriptor,
  agentPid: number | undefined,
  pid: number,
): Promise<boolean> {
  if (!isSharedDaemon) return false
  const ancestry = await ancestryOf(pid)
  const depth = ancestry.findIndex((ancestor) => ancestor.pid === agentPid)
  return ancestry.slice(0, depth < 0 ? undefined : depth).some(({ argv }) => isSharedDaemon(argv))
}

/**
 * The first process to report is the agent's own, since nothing else runs before a first turn.
 * Another may take over only when that one has gone, and only from the same depth or above, as
 * when an agent restarts its back end.
 *
 * @param spooled the event was left on disk, so its sender may be gone
 * @returns the reporter to remember, or null when the event is not the agent's own
 */
export async function identifyReporter(
  known: Reporter | null,
  agentPid: number | undefined,
  pid: number,
  spooled: boolean,
): Promise<Reporter | null> {
  if (known?.pid === pid) return known
  const ancestry = await ancestryOf(pid)
  const depth = ancestry.findIndex((ancestor) => ancestor.pid === agentPid)
  const [sender] = ancestry
  if (!sender || depth < 0) return spooled && !known ? { pid, started: '', depth: 0 } : null
  if (known && (depth > known.depth || (await isRunning(known)))) return null
  return { pid, started: sender.started, depth }
}
