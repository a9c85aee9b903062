import { isDeepStrictEqual } from 'node:util'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { withSaving } from '../../../shared/protocol/saving'
import {
  applyEvent,
  type HostState,
  type Notice,
  type StateEvent,
} from '../../../shared/protocol/state'

type Listener = (seq: number, event: StateEvent) => void
type Section = Exclude<keyof HostState, 'panes'>

/** The state that clients see, and the numbered events that keep their copies equal to it. */
export class StateFeed {
  seq = 0
  /** As their machines gave them. Clients see them with the effect of any notice about saving. */
  private readonly given = new Map<PaneId, Pane>()
  private readonly listeners = new Set<Listener>()

  constructor(public state: HostState) {}

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  set<S extends Section>(section: S, value: HostState[S]): void {
    if (isDeepStrictEqual(this.state[section], value)) return
    this.emit({ kind: 'patch', patch: { [section]: value } })
    if (section === 'notices') for (const pane of this.given.values()) this.setPane(pane)
  }

  setPane(given: Pane): void {
    this.given.set(given.id, given)
    const pane = withSaving(given, this.state.notices)
    if (!isDeepStrictEqual(this.state.panes[pane.id], pane)) this.emit({ kind: 'pane', pane })
  }

  removePane(paneId: PaneId): void {
    this.given.delete(paneId)
    this.emit({ kind: 'paneRemoved', paneId })
  }

  /** Replaces the notice with the same id. */
  notify(notice: Notice): void {
    this.set('notices', [...this.state.notices.filter(({ id }) => id !== notice.id), notice])
  }

  withdraw(noticeId: string): void {
    const remaining = this.state.notices.filter(({ id }) => id !== noticeId)
    this.set('notices', remaining)
  }

  private emit(event: StateEvent): void {
    this.state = applyEvent(this.state, event)
    const seq = ++this.seq
    for (const listener of this.listeners) listener(seq, event)
  }
}
