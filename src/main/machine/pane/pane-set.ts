// Which panes exist on this machine, open or recently closed.

import { HostError } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import type { ClosedPane } from '../../../shared/protocol/state'
import type { Log } from '../../base/log'
import { findPane } from '../host/find-pane'
import type { Placement, Places, StoredPane } from '../host/places'
import type { StateFeed } from '../host/state-feed'
import type { Queue } from '../store/prompts'
import { folderOf, titleOf } from '../store/record-labels'
import type { PaneRecord } from '../store/records'
import type { ScrollbackFiles } from '../store/scrollback'
import type { Store } from '../store/store'
import type { Ledger, Ledgers } from '../store/turns'
import type { PaneTerminal } from '../terminal/contract'
import { LivePane, type PaneWorld } from './live-pane'
import { OUTLIVE_MS } from './state/exits'
import { stoppingError } from './state/operations'
import { KEPT, type Outcome, type PaneTables, QUEUED } from './state/state'

const CLOSED_PANES_KEPT = 50

export interface PaneSetNeeds {
  /** The open panes. Others read this map, and only the pane set changes it. */
  open: Map<PaneId, LivePane>
  store: Store
  feed: StateFeed
  places: Places
  screens: ScrollbackFiles
  log: Log
  createTerminal(pane: LivePane, savedScreen: Uint8Array | undefined): PaneTerminal
  runJob: PaneWorld['runJob']
  keep: PaneWorld['keep']
  /** Called after each change that clients can see. */
  changed(pane: LivePane): void
}

function storedPane(record: PaneRecord): StoredPane {
  return { id: record.id, cwd: folderOf(record), place: record.closed?.place ?? null }
}

export class PaneSet {
  /** Oldest first. */
  private closed: PaneRecord[] = []
  private closedElsewhere: ClosedPane[] = []
  private readonly closing = new Map<PaneId, Promise<void>>()
  private readonly saving = new Map<PaneId, Promise<void>>()
  /** The turns and prompts of panes that are not open. */
  private readonly ledgers: Map<PaneId, Ledger>
  private readonly queues: Map<PaneId, Queue>
  private readonly world: PaneWorld
  private stopping = false

  constructor(private readonly needs: PaneSetNeeds) {
    const { store, feed, screens, log, runJob, keep } = needs
    this.ledgers = new Map(store.loaded.ledgers)
    this.queues = new Map(store.loaded.queues)
    this.world = {
      store,
      log,
      runJob,
      keep,
      createTerminal: (pane) => needs.createTerminal(pane, screens.read(pane.id)),
      show(pane) {
        if (!pane.record.transit) feed.setPane(pane.view)
        needs.changed(pane)
      },
      hide: (pane) => {
        if (pane.record.transit) return
        this.close(pane, true).catch((error: unknown) => log(`Closing ${pane.id} failed: ${error}`))
      },
    }
  }

  /** A planned stop has begun: nothing starts, and no exit counts as the user's. */
  get isStopping(): boolean {
    return this.stopping
  }

  all(): LivePane[] {
    return [...this.needs.open.values()]
  }

  get(paneId: PaneId): LivePane | undefined {
    return this.needs.open.get(paneId)
  }

  /** Those of closed panes too. */
  allLedgers(): Ledgers {
    const open = this.all().map(({ id, state }): [PaneId, Ledger] => [id, state.turns])
    return new Map([...this.ledgers, ...open])
  }

  /** One of this machine's own panes. */
  find(idOrName: string): LivePane {
    const { id, host } = findPane(this.needs.feed.state, idOrName)
    const pane = this.get(id)
    if (!pane) throw new HostError('invalid', `That pane is on ${host}.`)
    return pane
  }

  isClosed(paneId: PaneId): boolean {
    return this.closed.some(({ id }) => id === paneId)
  }

  /** Opens the stored panes, with their saved screens and no processes. */
  load(): void {
    const { store, places } = this.needs
    const records = store.loaded.panes
    const byClosing = records.toSorted((a, b) => (a.closed?.at ?? 0) - (b.closed?.at ?? 0))
    // A provisional close went down with the host, so the shell's exit was not the user's after all.
    const isClosed = ({ closed }: PaneRecord): boolean => closed !== null && !closed.provisional
    this.closed = byClosing.filter((record) => isClosed(record) && !record.transit)
    // A crash came in the middle of `erase`.
    for (const record of records)
      if (isClosed(record) && record.transit) store.stagePaneRemoval(record.id)
    const returning = byClosing.filter(({ closed }) => closed?.provisional).toReversed()
    places.fit(
      [...returning, ...records.filter(({ closed, transit }) => !closed && !transit)].map(
        storedPane,
      ),
    )
    for (const record of records) {
      if (!isClosed(record))
        this.open({ ...record, closed: null, ...(record.transit && { asleep: true }) }, QUEUED)
    }
    places.commit()
    this.publishClosed()
  }

  /** Stores the pane and its place together. It has no process until it is given an operation. */
  add(record: PaneRecord, placement: Placement, outcome: Outcome = QUEUED): LivePane {
    this.refuseWhileStopping()
    this.needs.places.add(record.id, folderOf(record), placement)
    return this.openInPlace(record, outcome)
  }

  /** A pane that comes with turns, prompts and a screen. One in transit gets no place, and clients do not see it. */
  async addWhole(
    record: PaneRecord,
    { turns, queue }: PaneTables,
    screen: Uint8Array | null,
    placement: Placement = {},
  ): Promise<LivePane> {
    const { store, screens, places } = this.needs
    await this.closing.get(record.id)
    if (screen) await screens.write(record.id, screen)
    this.refuseWhileStopping()
    if (this.get(record.id))
      throw new HostError('invalid', `A pane already has the id "${record.id}".`)
    if (!record.transit) places.add(record.id, folderOf(record), placement)
    if (this.isClosed(record.id)) {
      // Its turns and prompts go with it.
      store.stagePaneRemoval(record.id)
      store.commit('written')
    }
    this.ledgers.set(record.id, turns)
    this.queues.set(record.id, queue)
    for (const turn of turns) store.stageTurn(record.id, turn)
    for (const prompt of queue) store.stagePrompt(record.id, [prompt.id, prompt])
    return this.openInPlace(record, KEPT)
  }

  /** Call once a pane's record has gone into transit, or come out of it. */
  followTransit(pane: LivePane): void {
    const { places, feed } = this.needs
    if (pane.record.transit) places.take(pane.id)
    else places.add(pane.id, folderOf(pane.record), {})
    places.commit()
    if (pane.record.transit) feed.removePane(pane.id)
  }

  /** Ends a pane in transit, and forgets it: another machine has it. */
  erase(pane: LivePane): Promise<void> {
    const { open, store, screens } = this.needs
    pane.dispatch({ kind: 'closed', closed: { at: Date.now(), provisional: false, place: null } })
    open.delete(pane.id)
    const remove = (): void => {
      store.stagePaneRemoval(pane.id)
      store.commit('synced')
    }
    remove()
    const done = pane.run({ kind: 'empty' }).finally(async () => {
      // Ending its processes stores its record again.
      remove()
      await this.saving.get(pane.id)
      pane.terminal.dispose()
      await screens.remove(pane.id)
      this.closing.delete(pane.id)
    })
    this.closing.set(pane.id, done)
    return done
  }

  /** Puts a closed pane back where it was, by default the last one. It has no process yet. */
  async reopen(paneId: PaneId | undefined): Promise<LivePane> {
    const wanted = paneId ?? this.closed.at(-1)?.id
    if (wanted) await this.closing.get(wanted)
    this.refuseWhileStopping()
    const record = this.closed.find(({ id }) => id === wanted)
    if (!record) {
      const message = paneId ? `There is no closed pane "${paneId}".` : 'No pane has been closed.'
      throw new HostError('not-found', message)
    }
    this.needs.places.putBack(storedPane(record))
    return this.openInPlace({ ...record, closed: null }, QUEUED)
  }

  /**
   * The record is kept, so that the pane can be reopened.
   * @param provisional the pane's shell exited, which counts only if the host outlives that
   */
  close(pane: LivePane, provisional = false): Promise<void> {
    if (pane.state.life === 'closed') return this.closing.get(pane.id) ?? Promise.resolve()
    const { open, places, feed } = this.needs
    // Panes go back in the reverse of this order, so no two may share a time.
    const at = Math.max(Date.now(), (this.closed.at(-1)?.closed?.at ?? 0) + 1)
    pane.dispatch({ kind: 'closed', closed: { at, provisional, place: places.take(pane.id) } })
    const { record } = pane
    open.delete(pane.id)
    this.ledgers.set(pane.id, pane.state.turns)
    this.queues.set(pane.id, pane.state.queue)
    this.remember(record)
    places.commit()
    // In this order, or a client that keeps a copy would take the pane for lost.
    this.publishClosed()
    feed.removePane(pane.id)
    if (provisional) setTimeout(() => this.confirmClosed(record), OUTLIVE_MS).unref()

    const done = this.saveScreen(pane)
      .then(() => pane.run({ kind: 'empty' }))
      .finally(() => {
        pane.terminal.dispose()
        this.closing.delete(pane.id)
      })
    this.closing.set(pane.id, done)
    return done
  }

  /** Other machines' panes that can be reopened, to be listed with this machine's own. */
  showClosedElsewhere(panes: ClosedPane[]): void {
    this.closedElsewhere = panes
    this.publishClosed()
  }

  saveScreen(pane: LivePane): Promise<void> {
    const { screens, log } = this.needs
    const saved = (this.saving.get(pane.id) ?? Promise.resolve())
      .then(async () => screens.write(pane.id, await pane.terminal.save()))
      .catch((error: unknown) => log(`Saving the screen of ${pane.id} failed: ${error}`))
      .finally(() => this.saving.get(pane.id) === saved && this.saving.delete(pane.id))
    this.saving.set(pane.id, saved)
    return saved
  }

  beginStopping(): void {
    this.stopping = true
    for (const pane of this.all()) pane.dispatch({ kind: 'host-stopping' })
  }

  refuseWhileStopping(): void {
    if (this.stopping) throw stoppingError()
  }

  /** Settles once no closed pane has a process left. */
  async finishClosing(): Promise<void> {
    await Promise.allSettled(this.closing.values())
  }

  private openInPlace(record: PaneRecord, outcome: Outcome): LivePane {
    this.closed = this.closed.filter(({ id }) => id !== record.id)
    const pane = this.open(record, outcome)
    this.needs.places.commit()
    this.publishClosed()
    return pane
  }

  private open(record: PaneRecord, outcome: Outcome): LivePane {
    const { open, store, feed } = this.needs
    const tables = { turns: this.ledgers.get(record.id), queue: this.queues.get(record.id) }
    const pane = new LivePane(record, outcome, this.world, tables)
    this.queues.delete(pane.id)
    this.ledgers.delete(pane.id)
    open.set(pane.id, pane)
    store.stagePane(record)
    if (!record.transit) feed.setPane(pane.view)
    return pane
  }

  private remember(record: PaneRecord): void {
    const { store, screens } = this.needs
    this.closed.push(record)
    store.stagePane(record)
    while (this.closed.length > CLOSED_PANES_KEPT && !this.closed[0]?.closed?.provisional) {
      const { id } = this.closed.shift() ?? record
      store.stagePaneRemoval(id)
      this.ledgers.delete(id)
      this.queues.delete(id)
      void Promise.resolve(this.closing.get(id))
        .finally(() => screens.remove(id))
        .catch(() => {})
    }
  }

  private confirmClosed(record: PaneRecord): void {
    const index = this.closed.indexOf(record)
    if (this.stopping || index < 0 || !record.closed) return
    const confirmed = { ...record, closed: { ...record.closed, provisional: false } }
    this.closed[index] = confirmed
    this.needs.store.stagePane(confirmed)
    this.needs.store.commit('synced')
  }

  private publishClosed(): void {
    const panes = this.closed.toReversed().map((record) => ({
      id: record.id,
      title: titleOf(record),
      agent: record.launch?.agent ?? null,
      cwd: folderOf(record),
      closedAt: record.closed?.at ?? 0,
      ...(record.name && { name: record.name }),
    }))
    const all = [...panes, ...this.closedElsewhere].sort((a, b) => b.closedAt - a.closedAt)
    this.needs.feed.set('closedPanes', all)
  }
}
