// What has a session open now, worded to follow "open in".

import { setTimeout as delay } from 'node:timers/promises'
import type { PaneId } from '../../../shared/protocol/pane'
import { type AgentCommand, recogniseAgent } from '../../agents/command-line'
import { ancestryOf, processTable } from '../../platform/processes'
import type { AgentStores } from '../agent-stores/agent-stores'
import { commandOfProcess } from '../launch/shells'
import { titleOf } from '../store/record-labels'
import type { PaneRecord } from '../store/records'
import type { AgentFacts } from './plan'

/** What is asked of an open pane here. */
export interface OpenPane {
  readonly id: PaneId
  readonly record: PaneRecord
  readonly agent: { readonly pid: number } | null
  /** The session that a resume under way is about to open. */
  readonly reservedSession: string | null
}

type Panes = ReadonlyMap<PaneId, OpenPane>

/** An agent that has just been hung up may need a moment to let go of its session. */
const RECHECK_MS = 500

/** False when it cannot be told. */
async function usesOtherStore(
  stores: AgentStores,
  pid: number,
  { agent, program, args }: AgentCommand,
  store: string | null,
): Promise<boolean> {
  const [env, cwd] = [await processTable.environment(pid), await processTable.cwd(pid)]
  if (!env || !cwd || !store) return false
  return (await stores.storeOf(agent, { program, args, cwd, env })) !== store
}

/** Asks the agent's own locks, then the arguments of processes that no pane is following. */
async function findHolder(
  stores: AgentStores,
  panes: Panes,
  { descriptor, intent, session }: AgentFacts,
  isForPane: boolean,
): Promise<number | null> {
  if (!session) return null
  const isFollowed = async (pid: number): Promise<boolean> => {
    const pids = (await ancestryOf(pid)).map((ancestor) => ancestor.pid)
    return panes.values().some(({ agent }) => agent && pids.includes(agent.pid))
  }
  const processes = await processTable.list()
  // A shared daemon holds a session long after its client has gone, and takes a pane as a new client.
  const rivals = processes.filter(({ argv }) => !(isForPane && descriptor.isSharedDaemon?.(argv)))
  const [locker] = await stores.findHolders(descriptor, session, intent.invocation.env, rivals)
  if (locker) return locker
  for (const entry of processes) {
    const command = recogniseAgent(commandOfProcess(entry), {})
    if (command?.agent.id !== descriptor.id) continue
    if (descriptor.requestedSession(command.args) !== session.id) continue
    const isNamesake =
      descriptor.numbersSessions &&
      (await usesOtherStore(stores, entry.pid, command, session.store))
    if (!isNamesake && !(await isFollowed(entry.pid))) return entry.pid
  }
  return null
}

/** @param asking the pane that wants the session */
export function holderInside(
  panes: Panes,
  { descriptor, session }: AgentFacts,
  asking?: OpenPane,
): string | null {
  if (!session) return null
  const isNamesake = ({ session: other }: PaneRecord): boolean =>
    Boolean(descriptor.numbersSessions && session.store && other?.store) &&
    other?.id === session.id &&
    other.store !== session.store
  const holds = ({ agent, record, reservedSession }: OpenPane): boolean =>
    (reservedSession ?? (agent && (record.run?.session?.id ?? record.run?.expected))) ===
      session.id && !isNamesake(record)
  const other = panes.values().find((one) => one !== asking && holds(one))
  return other ? `the pane "${titleOf(other.record)}" (${other.id})` : null
}

export async function holderOutside(
  stores: AgentStores,
  panes: Panes,
  facts: AgentFacts,
  asking?: OpenPane,
): Promise<string | null> {
  if (!(await findHolder(stores, panes, facts, asking !== undefined))) return null
  await delay(RECHECK_MS)
  const pid = await findHolder(stores, panes, facts, asking !== undefined)
  // After a mismatch the pane's own agent may hold it, and is about to be replaced.
  const isOwn = pid && (await ancestryOf(pid)).some((one) => one.pid === asking?.agent?.pid)
  return pid && !isOwn ? `process ${pid}` : null
}
