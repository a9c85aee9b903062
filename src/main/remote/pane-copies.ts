// The local copies of one remote's panes, kept in step with it. Where they differ the remote's
// record wins, a pane that the layout lacks is adopted, and one that the remote lacks is "lost".
import { isDeepStrictEqual } from 'node:util'
import type { PaneId } from '../../shared/protocol/pane'
import { paneSchema, type RemoteState } from '../../shared/protocol/schemas'
import { type ClosedPane, type Layout, LOCAL_HOST } from '../../shared/protocol/state'
import type { PaneCopy } from '../machine/store/stored-remote'
import { adoptPane, locatePane, returnPane, takePane } from '../server/layout/layout'

const CLOSED_COPIES_KEPT = 50

export type Placement = (layout: Layout) => Layout

export class PaneCopies {
  readonly copies: Map<PaneId, PaneCopy>
  /** The remote's objects already read, so that an event costs one pane's work and not all. */
  private readonly seen = new WeakSet<object>()
  /** Where panes that are being made here should go when the remote announces them. */
  readonly placements = new Map<PaneId, Placement>()
  /** Something worth storing has changed. */
  isDirty = false

  constructor(
    private readonly host: string,
    stored: PaneCopy[],
    /** Whether another host already has a pane of that id. */
    private readonly isTaken: (paneId: PaneId) => boolean,
  ) {
    this.copies = new Map(stored.map((copy) => [copy.view.id, copy]))
  }

  open(): PaneCopy[] {
    return [...this.copies.values()].filter(({ closed }) => !closed)
  }

  closed(): ClosedPane[] {
    return [...this.copies.values()].flatMap(({ view: { id, title, agent, cwd }, closed }) =>
      closed ? { id, title, agent, cwd, closedAt: closed.at } : [],
    )
  }

  /** Brings the copies up to the remote's state. @returns the layout that goes with that */
  absorb(state: RemoteState, before: Layout): Layout {
    let layout = before
    for (const announced of Object.values(state.panes)) {
      if (typeof announced !== 'object' || !announced || this.seen.has(announced)) continue
      this.seen.add(announced)
      const view = paneSchema.safeParse(announced).data
      // The remote may have remotes of its own.
      if (view?.host !== LOCAL_HOST || !('record' in announced)) continue
      const known = this.copies.get(view.id)
      if (!known && this.isTaken(view.id)) continue
      if (!isDeepStrictEqual(known?.record, announced.record)) this.isDirty = true
      this.copies.set(view.id, { view, record: announced.record, closed: known?.closed ?? null })
    }

    const closedThere = new Set(state.closedPanes.map(({ id }) => id))
    for (const [id, { closed }] of this.copies) {
      const isThere = Object.hasOwn(state.panes, id)
      if (closed && !closed.delivered) {
        if (!isThere) this.change(id, { ...closed, delivered: true })
      } else if (isThere) {
        layout = this.show(id, layout)
      } else if (!closed && closedThere.has(id)) {
        layout = this.hide(id, layout, true)
      }
    }
    return layout
  }

  /** Makes sure that the pane is open and has a place. */
  show(paneId: PaneId, layout: Layout): Layout {
    const copy = this.copies.get(paneId)
    if (!copy) return layout
    if (copy.closed) this.change(paneId, null)
    if (locatePane(layout, paneId)) return layout
    const place = copy.closed?.place
    const placed = place ? returnPane(layout, paneId, place) : this.placeAsAsked(paneId, layout)
    return locatePane(placed, paneId) ? placed : adoptPane(layout, paneId, this.host, copy.view.cwd)
  }

  hide(paneId: PaneId, before: Layout, delivered: boolean): Layout {
    const { layout, place } = takePane(before, paneId)
    this.change(paneId, { at: Date.now(), place, delivered })
    const forgettable = [...this.copies].filter(([, { closed }]) => closed?.delivered)
    forgettable.sort(([, a], [, b]) => (b.closed?.at ?? 0) - (a.closed?.at ?? 0))
    for (const [id] of forgettable.slice(CLOSED_COPIES_KEPT)) this.copies.delete(id)
    return layout
  }

  private placeAsAsked(paneId: PaneId, layout: Layout): Layout {
    try {
      return this.placements.get(paneId)?.(layout) ?? layout
    } catch {
      // Its place has gone since it was asked for; it gets a tab instead.
      return layout
    }
  }

  private change(paneId: PaneId, closed: PaneCopy['closed']): void {
    const copy = this.copies.get(paneId)
    if (copy) this.copies.set(paneId, { ...copy, closed })
    this.isDirty = true
  }
}
