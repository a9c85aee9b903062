// Which panes exist, open or recently closed, and where each sits in the layout.

import { HostError } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import { type ClosedPane, LOCAL_HOST } from '../../../shared/protocol/state'
import type { HostContext } from '../context'
import { findPane } from '../host/find-pane'
import type { Placement, StoredPane } from '../host/places'
import { vacatePane } from '../launch/end-processes'
import { folderOf, titleOf } from '../store/record-labels'
import type { PaneRecord } from '../store/records'
import { ScrollbackFiles } from '../store/scrollback'
import type { TerminalEvents, Terminals } from '../terminal/contract'
import { onceOutlived } from './exits'
import { LivePane, type Outcome } from './live-pane'
import { statusOf, viewOf } from './view'

const CLOSED_PANES_KEPT = 50

function storedPane(record: PaneRecord): StoredPane {
  return { id: record.id, cwd: folderOf(record), place: record.closed?.place ?? null }
}

export class PaneSet {
  /** Oldest first. */
  private closed: PaneRecord[] = []
  private closedElsewhere: ClosedPane[] = []
  private readonly closing = new Map<PaneId, Promise<void>>()
  private readonly saving = new Map<PaneId, Promise<void>>()
  private readonly scrollback: ScrollbackFiles

  constructor(
    private readonly host: HostContext,
    private readonly terminals: Terminals,
    private readonly eventsOf: (pane: LivePane) => TerminalEvents,
  ) {
    this.scrollback = new ScrollbackFiles(host.paths.scrollback)
  }

  /** Opens the stored panes, with their saved screens and no processes. */
  load(): void {
    const { panes: records } = this.host.store.loaded
    const byClosing = records.toSorted((a, b) => (a.closed?.at ?? 0) - (b.closed?.at ?? 0))
    this.closed = byClosing.filter(({ closed }) => closed && !closed.provisional)
    const open = byClosing.filter((record) => !this.closed.includes(record))
    // A provisional close went down with the host, so the shell's exit was not the user's after all.
    this.host.places.fit(open.toReversed().map(storedPane))
    for (const record of records) if (open.includes(record)) this.open({ ...record, closed: null })
    this.host.places.commit()
    this.publishClosed()
  }

  /** One of this host's own panes. */
  find(idOrName: string): LivePane {
    const { id, host } = findPane(this.host.feed.state, idOrName)
    const pane = this.host.panes.get(id)
    if (!pane) throw new HostError('invalid', `That pane is on ${host}.`)
    return pane
  }

  /** Remote panes that can be reopened, to be listed with this host's own. */
  showClosedElsewhere(panes: ClosedPane[]): void {
    this.closedElsewhere = panes
    this.publishClosed()
  }

  /** Stores the pane and its place together. */
  add(record: PaneRecord, placement: Placement, outcome?: Outcome): LivePane {
    this.host.places.add(record.id, folderOf(record), placement)
    return this.openPlaced(record, outcome)
  }

  private openPlaced(record: PaneRecord, outcome?: Outcome): LivePane {
    this.closed = this.closed.filter(({ id }) => id !== record.id)
    const pane = this.open(record, outcome)
    this.host.places.commit()
    this.publishClosed()
    return pane
  }

  /**
   * The record is kept, so that the pane can be reopened.
   * @param provisional its shell exited, which counts only if the host outlives that
   */
  close(pane: LivePane, provisional = false): Promise<void> {
    if (pane.isClosed) return this.closing.get(pane.id) ?? Promise.resolve()
    const place = this.host.places.take(pane.id)
    pane.isClosed = true
    // Panes go back in the reverse of this order, so no two may share a time.
    const at = Math.max(Date.now(), (this.closed.at(-1)?.closed?.at ?? 0) + 1)
    pane.record = { ...pane.record, midTurn: false, closed: { at, provisional, place } }
    this.host.panes.delete(pane.id)
    this.remember(pane.record)
    this.host.places.commit()
    // In this order, or a client that keeps a copy would take the pane for lost.
    this.publishClosed()
    this.host.feed.removePane(pane.id)
    if (provisional) onceOutlived(this.host, () => this.confirmClosed(pane.record))

    const done = this.saveScreen(pane)
      .then(() => vacatePane(pane))
      .finally(() => {
        pane.terminal.dispose()
        this.closing.delete(pane.id)
      })
    this.closing.set(pane.id, done)
    return done
  }

  /** Puts a closed pane back where it was, with no process yet. */
  async reopen(paneId: PaneId | undefined): Promise<LivePane> {
    const wanted = paneId ?? this.closed.at(-1)?.id
    if (wanted) await this.closing.get(wanted)
    const record = this.closed.find(({ id }) => id === wanted)
    if (!record)
      throw new HostError(
        'not-found',
        paneId ? `There is no closed pane "${paneId}".` : 'No pane has been closed.',
      )
    this.host.places.putBack(storedPane(record))
    return this.openPlaced({ ...record, closed: null })
  }

  saveScreen(pane: LivePane): Promise<void> {
    const saved = (this.saving.get(pane.id) ?? Promise.resolve())
      .then(async () => this.scrollback.write(pane.id, await pane.terminal.save()))
      .catch((error: unknown) => this.host.log(`Saving the screen of ${pane.id} failed: ${error}`))
      .finally(() => this.saving.get(pane.id) === saved && this.saving.delete(pane.id))
    this.saving.set(pane.id, saved)
    return saved
  }

  /** Settles once no closed pane has a process left. */
  async finishClosing(): Promise<void> {
    await Promise.allSettled(this.closing.values())
  }

  private open(record: PaneRecord, outcome?: Outcome): LivePane {
    const { feed, store, panes } = this.host
    const pane = new LivePane(
      record,
      store,
      (owner) =>
        this.terminals.create({
          size: record.size,
          scrollback: this.host.settings().scrollback,
          saved: this.scrollback.read(record.id),
          events: this.eventsOf(owner),
        }),
      (changed) => {
        const status = statusOf(changed)
        if (status !== changed.shown.status) changed.shown = { status, since: Date.now() }
        feed.setPane(viewOf(changed, LOCAL_HOST))
      },
    )
    pane.outcome = outcome ?? pane.outcome
    panes.set(pane.id, pane)
    store.stagePane(record)
    pane.publish()
    return pane
  }

  private remember(record: PaneRecord): void {
    this.closed.push(record)
    this.host.store.stagePane(record)
    while (this.closed.length > CLOSED_PANES_KEPT && !this.closed[0]?.closed?.provisional) {
      const { id } = this.closed.shift() ?? record
      this.host.store.stagePaneRemoval(id)
      void Promise.resolve(this.closing.get(id))
        .finally(() => this.scrollback.remove(id))
        .catch(() => {})
    }
  }

  private confirmClosed(record: PaneRecord): void {
    const index = this.closed.findIndex(({ closed }) => closed === record.closed)
    if (index < 0 || !record.closed) return
    const confirmed = { ...record, closed: { ...record.closed, provisional: false } }
    this.closed[index] = confirmed
    this.host.store.stagePane(confirmed)
    this.host.store.commit('synced')
  }

  private publishClosed(): void {
    const panes = this.closed.toReversed().map((record) => ({
      id: record.id,
      title: titleOf(record),
      agent: record.launch?.agent ?? null,
      cwd: folderOf(record),
      closedAt: record.closed?.at ?? 0,
    }))
    const all = [...panes, ...this.closedElsewhere].sort((a, b) => b.closedAt - a.closedAt)
    this.host.feed.set('closedPanes', all)
  }
}
