// What a move to or from another machine changes in a pane.
import type { MoveEvent } from './events'
import { EMPTY_LINE } from './held-line'
import { KEPT, type PaneState, waitsFor } from './state'
import type { Transition } from './transition'

type EventOf<Kind> = Extract<MoveEvent, { kind: Kind }>

/** Between two turns, with no prompt half sent and no process on its way. */
export function isAtRest(pane: PaneState): boolean {
  const { agent, work, waiting, pasted, turns } = pane
  if (work || waiting.length > 0 || pasted || waitsFor(pane) === 'turn') return false
  if (!agent) return true
  const last = turns.at(-1)
  // It asks something before it resumes, such as whether to trust the folder, and so has begun nothing.
  if (typeof agent.entry === 'object' && (last?.number ?? 0) < agent.firstTurn) return true
  const isUnjudged = last !== undefined && last.number >= agent.firstTurn && last.outcome === null
  return agent.status === 'idle' && agent.typing.promptedAt === null && !isUnjudged
}

function belongingsArrived(
  pane: Transition,
  { queue, heldText, record }: EventOf<'belongings-arrived'>,
): void {
  pane.saveQueue(queue)
  pane.save({ ...record, transit: undefined })
  if (!heldText) return
  pane.set({ held: { ...pane.state.held, line: { ...EMPTY_LINE, text: heldText } } })
  // Held text is given to an agent that has yet to reach its input.
  pane.setAgent({ entry: 'loading' })
}

export const MOVE_HANDLERS: {
  [Kind in MoveEvent['kind']]: (pane: Transition, event: EventOf<Kind>) => void
} = {
  'leaving-set'(pane, { leaving }) {
    pane.set({ leaving })
    if (!leaving && waitsFor(pane.state) === 'user') pane.set({ outcome: KEPT })
  },
  'transit-set': (pane, { transit }) => pane.save({ transit }),
  'belongings-arrived': belongingsArrived,
  doubted: (pane, { message }) =>
    pane.save({ doubt: { message, sessionId: pane.state.record.session?.id ?? null } }),
}
