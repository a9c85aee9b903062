// What a pane asks of its user. It is part of the record, so that a restart forgets nothing unread.
import type { PaneRecord } from '../../store/records'
import type { Transition } from './transition'

type Attention = NonNullable<PaneRecord['attention']>

export function setAttention(pane: Transition, asked: Omit<Attention, 'at'> | null): void {
  if (!asked && !pane.state.record.attention) return
  pane.save({ attention: asked ? { ...asked, at: pane.now.date } : undefined }, 'written')
}

/**
 * Call as a turn starts. An agent's title or status file can say that it works before its hook does,
 * so the change of status alone does not clear what the last turn left unread.
 */
export function forgetLastTurn(pane: Transition): void {
  const { agent } = pane.state
  if (agent && agent.status !== 'waiting') setAttention(pane, null)
}

/** Call at the end of every step. A failure's words can come after the failure itself. */
export function explainFailure(pane: Transition): void {
  const { record, turns } = pane.state
  const message = turns.at(-1)?.failure?.message
  if (record.attention?.kind === 'failed' && message && record.attention.message !== message)
    pane.save({ attention: { ...record.attention, message } }, 'written')
}
