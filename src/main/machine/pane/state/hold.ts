// Whether a pane's next prompt may be typed now, and if not, why. Pure.

import type { Hold, PauseReason } from '../../../../shared/protocol/queue-schemas'
import type { StoredPrompt } from '../../store/prompts'
import type { Obstacle } from './events'
import { type ActiveAgent, isInService, type PaneState, waitsFor } from './state'

const PAUSES: Record<PauseReason, string> = {
  failed: 'Paused, since the last turn failed.',
  'cut-off': 'Paused, since the last turn was cut off.',
  interrupted: 'Paused, since the last turn was interrupted.',
  'missing-turns': 'Paused, since the conversation came back with turns missing.',
  'other-conversation': 'Paused, since these prompts were written for another conversation.',
  user: 'Paused.',
}

const forUser = (reason: Hold['reason'], message: string): Hold => ({
  reason,
  message,
  needsUser: true,
})
const forNow = (reason: Hold['reason'], message: string): Hold => ({
  reason,
  message,
  needsUser: false,
})

const OBSTACLES: Record<Obstacle, (agent: string) => Hold> = {
  draft: (agent) => forUser('draft', `Something is typed in ${agent}'s input. Send or clear it.`),
  dialog: (agent) => forUser('dialog', `${agent} shows a menu or a dialog. Answer or close it.`),
  busy: (agent) => forNow('busy', `Waiting for ${agent} to take input.`),
  unseen: (agent) =>
    forUser('unseen', `Reprise cannot see that ${agent} is ready for a prompt. Look at its pane.`),
  'no-paste': (agent) =>
    forUser('unable', `${agent} takes no pasted text. Make the prompt one line, with no tabs.`),
  'not-in-front': (agent) =>
    forUser('no-agent', `${agent} is suspended, or another program has its terminal.`),
  unsaved: () => forUser('unsaved', 'Nothing is sent while Reprise cannot write to its disk.'),
}

/** The prompt whose turn it is. A prompt that may have been sent comes before all others. */
export function nextPrompt({ queue, record, pasted }: PaneState): StoredPrompt | undefined {
  return (
    queue.find(({ id, entered, doubt }) => entered || doubt || id === pasted?.promptId) ??
    queue.find((prompt) => prompt.notBefore === null && (prompt.passesPause || !record.queuePause))
  )
}

/** Why the running agent's turns cannot be followed, so that no prompt could be confirmed. */
export function whyUnable({ agent, record }: PaneState): string | null {
  const launch = record.run?.launch
  if (!agent || !launch) return null
  const { name, reportsByCommand } = agent.descriptor
  if (launch.kind === 'service') return `${name} runs as a service here, and takes no prompts.`
  if (record.run?.behind)
    return `${name} runs in ${record.run.behind}, which may be showing another window, so type to it there.`
  if (reportsByCommand) return `${name} does not report its turns, so type to it in its pane.`
  return launch.unhooked && !agent.isFollowedByEvidence ? launch.unhooked : null
}

function holdWithoutAgent(pane: PaneState): Hold {
  const { work, waiting, outcome, record } = pane
  const isStarting = work !== null || waiting.length > 0 || waitsFor(pane) === 'turn'
  if (isStarting) return forNow('busy', 'The agent is starting.')
  if (outcome.state === 'blocked') return forUser('unsettled', outcome.message)
  if (outcome.state === 'pending' && record.launch)
    return forUser('asleep', 'The agent is asleep. Resume it.')
  return forUser('no-agent', 'No agent is running in this pane.')
}

/** Whether the agent on screen is the pane's own, in the conversation that it should have. */
export function holdOfRestore(
  { outcome, record }: PaneState,
  { descriptor }: ActiveAgent,
): Hold | null {
  if (outcome.state === 'mismatch' || outcome.state === 'blocked')
    return forUser('unsettled', outcome.message)
  if (record.launch?.id !== record.run?.launch.id)
    return forUser('unsettled', "The agent that is running does not have this pane's conversation.")
  // Only a prompt can confirm some agents' resumes.
  if (outcome.state !== 'launched' || descriptor.confirmsBy === 'prompt') return null
  return forNow('unsettled', `${descriptor.name} has not yet confirmed its conversation.`)
}

/** As `holdOf`, before the agent's screen has been looked at. */
export function holdBeforeLooking(pane: PaneState): Hold | null {
  const { agent, record, turns, child } = pane
  const next = nextPrompt(pane)
  if (next?.doubt) return forUser('in-doubt', next.doubt)
  const isHeldBack = record.queuePause && pane.queue.every(({ passesPause }) => !passesPause)
  if (!next && record.queuePause && isHeldBack) return forUser('paused', PAUSES[record.queuePause])
  if (!next) return forNow('time', 'Waiting for its time.')
  if (!isInService(pane)) return forNow('asleep', 'Reprise is stopping.')
  if ((pane.leaving || record.transit) && !pane.pasted)
    return forNow('unsettled', 'The pane is moving to another host.')
  if (!agent || !child || child.isBeingEnded) return holdWithoutAgent(pane)
  const { name } = agent.descriptor
  if (agent.status === 'waiting') return forUser('question', `${name} is asking a question.`)
  if (agent.status === 'starting') return forNow('busy', `${name} is starting.`)
  const unable = whyUnable(pane)
  if (unable) return forUser('unable', unable)
  const last = turns.at(-1)
  // The last turn may yet turn out to have failed.
  const isUnjudged = last && last.number >= agent.firstTurn && last.outcome === null
  if (agent.status === 'working' || agent.typing.promptedAt !== null || isUnjudged || pane.work)
    return forNow('busy', `Waiting for ${name} to end its turn.`)
  return holdOfRestore(pane, agent)
}

/** Null when the next prompt may be typed, or is being typed. Call it only for a queue with prompts. */
export function holdOf(pane: PaneState): Hold | null {
  const { agent, pasted } = pane
  if (pasted && pasted.run === agent?.tokenHash && agent.status === 'idle') return null
  const hold = holdBeforeLooking(pane)
  if (hold || !agent?.obstacle) return hold
  return OBSTACLES[agent.obstacle](agent.descriptor.name)
}

/** An idle agent is about to be given a prompt, with nothing asked of the user. */
export function isAboutToSend(pane: PaneState): boolean {
  return pane.queue.length > 0 && (holdOf(pane)?.reason ?? 'busy') === 'busy'
}
