// The local copies of one remote's panes, kept in step with it. Where they differ the remote's
// record wins, a pane that the layout lacks is adopted, and one that the remote lacks is "lost".
import { isDeepStrictEqual } from 'node:util'
import type { PaneId } from '../../shared/protocol/pane'
import { paneSchema } from '../../shared/protocol/pane-schemas'
import { type ClosedPane, LOCAL_HOST } from '../../shared/protocol/state'
import type { Placement } from '../machine/host/places'
import type { PaneCopy } from '../machine/store/stored-remote'
import type { RemoteState } from './incoming'
import type { RemotePlaces } from './remote-places'

const CLOSED_COPIES_KEPT = 50

export class PaneCopies {
  readonly copies: Map<PaneId, PaneCopy>
  /** The remote's objects already read, so that an event costs one pane's work and not all. */
  private readonly seen = new WeakSet<object>()
  /** Where panes that are being made here should go when the remote announces them. */
  readonly placements = new Map<PaneId, Placement>()
  /** Something worth storing has changed. */
  isDirty = false

  constructor(
    private readonly places: Pick<RemotePlaces, 'has' | 'add' | 'putBack' | 'take'>,
    stored: PaneCopy[],
    /** Whether another machine already has a pane of that id. */
    private readonly isTaken: (paneId: PaneId) => boolean,
  ) {
    this.copies = new Map(stored.map((copy) => [copy.view.id, copy]))
  }

  open(): PaneCopy[] {
    return [...this.copies.values()].filter(({ closed }) => !closed)
  }

  closed(): ClosedPane[] {
    return [...this.copies.values()].flatMap(({ view: { id, name, title, agent, cwd }, closed }) =>
      closed ? { id, title, agent, cwd, closedAt: closed.at, ...(name && { name }) } : [],
    )
  }

  /** Brings the copies, and their places, up to the remote's state. */
  absorb(state: RemoteState): void {
    for (const announced of Object.values(state.panes)) {
      if (typeof announced !== 'object' || !announced || this.seen.has(announced)) continue
      this.seen.add(announced)
      const view = paneSchema.safeParse(announced).data
      // The remote may have remotes of its own.
      if (view?.host !== LOCAL_HOST || !('record' in announced)) continue
      const known = this.copies.get(view.id)
      if (!known && this.isTaken(view.id)) {
        this.seen.delete(announced)
        continue
      }
      if (!isDeepStrictEqual(known?.record, announced.record)) this.isDirty = true
      this.copies.set(view.id, { view, record: announced.record, closed: known?.closed ?? null })
    }

    const closedThere = new Set(state.closedPanes.map(({ id }) => id))
    for (const [id, { closed }] of this.copies) {
      const isThere = Object.hasOwn(state.panes, id)
      if (closed && !closed.delivered) {
        if (!isThere) this.change(id, { ...closed, delivered: true })
      } else if (isThere) {
        this.show(id)
      } else if (!closed && closedThere.has(id)) {
        this.hide(id, true)
      }
    }
  }

  /** Makes sure that the pane is open and has a place. */
  show(paneId: PaneId): void {
    const copy = this.copies.get(paneId)
    if (!copy) return
    if (copy.closed) this.change(paneId, null)
    if (this.places.has(paneId)) return
    const { cwd } = copy.view
    const place = copy.closed?.place
    if (place) this.places.putBack({ id: paneId, cwd, place })
    else this.placeAsAsked(paneId, cwd)
  }

  forget(paneId: PaneId): void {
    this.isDirty = this.copies.delete(paneId) || this.isDirty
  }

  hide(paneId: PaneId, delivered: boolean): void {
    const place = this.places.take(paneId)
    this.change(paneId, { at: Date.now(), place, delivered })
    const forgettable = [...this.copies].filter(([, { closed }]) => closed?.delivered)
    forgettable.sort(([, a], [, b]) => (b.closed?.at ?? 0) - (a.closed?.at ?? 0))
    for (const [id] of forgettable.slice(CLOSED_COPIES_KEPT)) this.copies.delete(id)
  }

  private placeAsAsked(paneId: PaneId, cwd: string): void {
    try {
      this.places.add(paneId, cwd, this.placements.get(paneId) ?? {})
    } catch {
      // Its place has gone since it was asked for, so it gets a tab in its folder's workspace.
      this.places.add(paneId, cwd, {})
    }
  }

  private change(paneId: PaneId, closed: PaneCopy['closed']): void {
    const copy = this.copies.get(paneId)
    if (copy) this.copies.set(paneId, { ...copy, closed })
    this.isDirty = true
  }
}
