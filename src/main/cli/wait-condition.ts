// What `pane wait` waits for, whether a pane has got there, and whether it still can. Pure.
import type { Pane, PaneStatus, RestoreState } from '../../shared/protocol/pane'
import type { Hold } from '../../shared/protocol/queue-schemas'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { describeHold } from './pane-text'

/** Exactly one of these is set. Of several states, any will do. */
export interface WaitCondition {
  text?: string
  status?: PaneStatus[]
  restore?: RestoreState[]
  exit?: boolean
}

/** What a pane has done since the wait began. */
export interface Course {
  first: Pane
  hadAgent: boolean
}

export function hasAgent({ status }: Pane): boolean {
  return status !== 'shell' && status !== 'asleep'
}

/** An idle agent that has yet to be given a prompt which is due. A pause is no such case. */
function heldPrompt({ status, queue }: Pane): Hold | null {
  const hold = queue?.hold
  return status === 'idle' && hold?.needsUser && hold.reason !== 'paused' ? hold : null
}

/** Text is not in the state, so it is never met here. */
export function isMet(pane: Pane, { status, restore, exit }: WaitCondition): boolean {
  if (exit) return typeof pane.exitStatus === 'number'
  if (status) return !pane.offline && status.includes(pane.status) && !heldPrompt(pane)
  return Boolean(restore?.includes(pane.restore.state))
}

/** To follow "did not". */
export function describeCondition({ text, status, restore, exit }: WaitCondition): string {
  if (exit) return 'end its command'
  return text === undefined ? `become ${(status ?? restore)?.join(' or ')}` : `show "${text}"`
}

const withRemark = (cause: string, { restore }: Pane): string =>
  [cause, restore.message].filter(Boolean).join(' ')

/** Why the pane's agent will not run until someone acts. */
function whyDown(pane: Pane, { hadAgent }: Course, { report }: HostState): string | null {
  const { state, actions, isUnderWay } = pane.restore
  if (hasAgent(pane) || isUnderWay) return null
  if (state === 'blocked') return withRemark('It is blocked.', pane)
  // An agent may yet be typed into a shell that has had none.
  if (pane.status === 'shell') return hadAgent ? 'Its agent has ended.' : null
  const isInRestore =
    !actions.includes('resume') || (report?.asking && report.panes.some(({ id }) => id === pane.id))
  const wakesInTime = pane.queue?.hold?.needsUser === false
  if (isInRestore || wakesInTime) return null
  const cause = hadAgent ? 'Its agent has stopped' : 'It is asleep'
  return withRemark(`${cause}, and nothing is going to wake it.`, pane)
}

function whyOtherRestore(pane: Pane, { first }: Course): string | null {
  const { state, isUnderWay } = pane.restore
  if (isUnderWay || !['mismatch', 'partial', 'fresh'].includes(state)) return null
  // A remote that is about to reboot still shows how its last restore ended.
  if (pane.host !== LOCAL_HOST && first.restore.state === state) return null
  return withRemark(`Its restore has ended as ${state}.`, pane)
}

function whyNoExit(pane: Pane): string | null {
  if (pane.exitStatus === undefined)
    return `Reprise on ${pane.host} is too old to tell exit statuses. Update that host.`
  if (pane.agent) return 'It runs an agent, and not a command.'
  return pane.runAgain ? withRemark('Its command was lost.', pane) : null
}

/** Why the condition cannot come unless someone acts. Null while it may. */
export function whyNever(
  pane: Pane,
  wanted: WaitCondition,
  course: Course,
  state: HostState,
): string | null {
  if (pane.offline) {
    const link = state.remotes.find(({ name }) => name === pane.host)
    return link?.state === 'stopped'
      ? `${pane.host} is disconnected. ${link.message ?? ''}`.trim()
      : null
  }
  if (state.stopping) return null
  if (wanted.exit) return whyNoExit(pane)
  const hold = wanted.status && heldPrompt(pane)
  if (hold) return `A prompt is held in its queue. ${describeHold(pane, hold)}`
  // The shell behind a sleeping record can still print the text.
  if (wanted.text !== undefined && (!course.hadAgent || pane.status === 'shell')) return null
  return whyDown(pane, course, state) ?? (wanted.restore ? whyOtherRestore(pane, course) : null)
}

/** What is wrong, though the pane has met the condition. */
export function failureOf(pane: Pane, wanted: WaitCondition): string | null {
  const { id, exitStatus, status, lastTurn } = pane
  if (wanted.exit)
    return exitStatus ? `The command in pane ${id} ended with status ${exitStatus}.` : null
  // After a restore or a wake, `idle` means only that the agent is ready.
  if (
    !wanted.status ||
    status !== 'idle' ||
    lastTurn?.outcome !== 'failed' ||
    lastTurn.isOfEarlierRun
  )
    return null
  return `Pane ${id} is idle, but its last turn failed. ${lastTurn.failure?.message ?? ''}`.trim()
}
