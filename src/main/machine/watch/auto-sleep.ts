// Whether an idle agent can be stopped to free its memory, with nothing lost.
import { processesOfRun } from '../launch/run-processes'
import type { PaneState } from '../pane/state/state'

/** @param minutes the `sleepAfterMinutes` setting */
export function isDueToSleep(
  pane: PaneState,
  minutes: number | null,
  hasFocus: () => boolean,
): boolean {
  const { agent, record, readiness, outcome, lastKeyAt } = pane
  if (minutes === null || agent?.status !== 'idle' || agent.hasBackgroundWork) return false
  // Only hooks tell of work in the background.
  if (agent.isFollowedByEvidence) return false
  const canReturn =
    readiness.ready && record.session?.hadTurn && outcome.state !== 'mismatch' && !record.cutOff
  // A line that has been typed and not sent would be lost.
  const isInUse =
    hasFocus() ||
    agent.typing.line !== '' ||
    pane.held.line.text !== '' ||
    pane.queue.some(({ notBefore }) => !notBefore)
  const quietFor = performance.now() - Math.max(lastKeyAt, agent.lastHookAt, agent.startedAt)
  return Boolean(canReturn) && !isInUse && quietFor > minutes * 60_000
}

/** Whether a turn has started a process and left it running. */
export async function hasBackgroundProcess({ agent }: PaneState): Promise<boolean> {
  // With no turn in this run, the agent has started nothing.
  if (!agent?.ownProcesses) return false
  const { ownProcesses } = agent
  return (await processesOfRun(agent)).some((name) => !ownProcesses.includes(name))
}
