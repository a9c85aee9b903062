// Whether an idle agent can be stopped to free its memory, with nothing lost.
import { type ProcessInfo, processTable, processTree } from '../../platform/processes'
import type { HostContext } from '../context'
import { hashToken } from '../launch/tokens'
import type { LivePane } from '../pane/live-pane'

const nameOf = ({ pid, started }: ProcessInfo): string => `${pid} ${started}`

/** Its tree, and what has left that but still carries its token, as a detached job does. */
async function processesOf({ agent, record }: LivePane): Promise<string[]> {
  const all = await processTable.list()
  const own = new Set(processTree(all, agent?.pid ?? 0))
  for (const entry of all.filter(
    ({ parent }) => !all.some(({ pid }) => pid === parent) || parent <= 1 || parent === process.pid,
  )) {
    const token = await processTable.variable(entry.pid, 'REPRISE_LAUNCH')
    if (token && hashToken(token) === record.run?.tokenHash) own.add(entry)
  }
  return [...own].map(nameOf)
}

/** What runs before an agent's first turn is the agent itself, and its servers. */
export async function noteOwnProcesses(pane: LivePane): Promise<void> {
  const { agent } = pane
  if (agent) agent.ownProcesses ??= await processesOf(pane)
}

export function isDueToSleep(host: HostContext, pane: LivePane): boolean {
  const { agent, record, readiness, outcome } = pane
  const minutes = host.settings().sleepAfterMinutes
  if (minutes === null || agent?.status !== 'idle' || agent.hasBackgroundWork) return false
  const canReturn =
    readiness.ready && record.session?.hadTurn && outcome.state !== 'mismatch' && !record.cutOff
  // A line that has been typed and not sent would be lost.
  const isInUse = host.places.visibility(pane.id) === 0 || agent.typing.line !== ''
  const quietFor = performance.now() - Math.max(pane.lastKeyAt, agent.lastHookAt, agent.startedAt)
  return Boolean(canReturn) && !isInUse && quietFor > minutes * 60_000
}

/** Any process that a turn has started and left running. */
export async function hasBackgroundProcess(pane: LivePane): Promise<boolean> {
  const own = pane.agent?.ownProcesses
  // With no turn in this run, it has started nothing.
  return own !== undefined && (await processesOf(pane)).some((name) => !own.includes(name))
}
