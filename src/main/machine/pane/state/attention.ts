// What a pane asks of its user. It is part of the record, so that a restart forgets nothing unread.
import type { PaneRecord } from '../../store/records'
import type { Transition } from './transition'

type Attention = NonNullable<PaneRecord['attention']>

export function setAttention(pane: Transition, asked: Omit<Attention, 'at'> | null): void {
  if (!asked && !pane.state.record.attention) return
  pane.save({ attention: asked ? { ...asked, at: pane.now.date } : undefined }, 'written')
}
