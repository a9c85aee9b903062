// The restore at start-up: why it is needed, and in what order panes start.

import { availableParallelism } from 'node:os'
import { messageOf } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import type { RestoreCause, RestoreReport } from '../../../shared/protocol/state'
import { findAgent } from '../../agents/lookup'
import { pollUntil, within } from '../../base/async'
import type { Log } from '../../base/log'
import { processTable } from '../../platform/processes'
import type { Places } from '../host/places'
import type { StateFeed } from '../host/state-feed'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import { waitsFor } from '../pane/state/state'
import type { FactSources } from '../plan/sources'
import type { HostMark } from '../store/records'
import type { Store } from '../store/store'
import { changeReport, currentEntries, startReport } from './report'
import { endSurvivors } from './survivors'

/** Agents start with a burst of CPU, so more at once would only slow the visible ones. */
const STARTS_BESIDE_VISIBLE = Math.min(6, Math.max(3, availableParallelism()))
/** Agents also wait while they start, and fewer would leave the cores idle. */
const STARTS_OUT_OF_VIEW = 12
const OUT_OF_VIEW_RANK = 2
/** How long a pane that is slow, or stuck, may keep the next one waiting. */
const TURN_LIMIT_MS = 5000
/** How long a pane may keep waiting another that must not start beside it. */
const ALONE_LIMIT_MS = 30_000
const CRASH_LOOP_STARTS = 2

export interface Boot {
  bootId: string
  /** The runtime folder of the last host is still there; a reboot would have removed it. */
  runtimeSurvived: boolean
}

function causeOf(mark: HostMark | null, boot: Boot): RestoreCause {
  if (mark?.phase === 'stopping') return 'planned'
  return mark?.bootId === boot.bootId && boot.runtimeSurvived ? 'crash' : 'reboot'
}

export interface RestoreNeeds {
  panes: PaneSet
  sources: FactSources
  store: Store
  feed: StateFeed
  places: Pick<Places, 'visibility'>
  log: Log
}

export class Restorer {
  private readonly queue = new Set<LivePane>()
  private readonly asked = new Set<LivePane>()
  private readonly startingAlone = new Map<string, Promise<void>>()
  private readonly starting = new Set<LivePane>()
  private readonly unsubscribe: () => void
  private mark: HostMark

  constructor(
    private readonly needs: RestoreNeeds,
    private readonly boot: Boot,
  ) {
    this.mark = { phase: 'running', bootId: boot.bootId, unfinishedRestores: 0 }
    this.unsubscribe = needs.feed.subscribe((_seq, event) => {
      // Later, so that subscribers get the pane's event before the report's.
      if (event.kind !== 'patch') queueMicrotask(() => this.followPanes())
    })
  }

  /** Decides what becomes of each pane, and returns. The panes start in the background. */
  begin(): void {
    const { store, feed, sources, log } = this.needs
    const last = store.loaded.mark
    const panes = this.needs.panes.all().sort((a, b) => this.rank(a) - this.rank(b))
    const agents = panes.filter(({ record }) => record.launch && !record.asleep)
    const unfinished = last?.unfinishedRestores ?? 0
    let asking: RestoreReport['asking'] = null
    if (agents.length > 0 && sources.settings().restore === 'ask') asking = 'setting'
    if (agents.length > 0 && unfinished >= CRASH_LOOP_STARTS) asking = 'crash-loop'
    this.setMark({ unfinishedRestores: agents.length > 0 && !asking ? unfinished + 1 : unfinished })

    // Pids mean nothing after a reboot.
    const snapshot = last?.bootId === this.boot.bootId ? processTable.snapshot() : null
    for (const pane of panes) {
      const { record } = pane
      pane
        .hold(async () => endSurvivors(sources, log, record, (await snapshot?.list()) ?? []))
        .catch((error: unknown) => log(`Looking for survivors failed: ${messageOf(error)}`))
      if (!record.launch) {
        pane.dispatch({ kind: 'restore-decided', decision: 'queue' })
        void this.restore(pane, unfinished < CRASH_LOOP_STARTS)
      } else if (asking && !record.asleep) {
        pane.dispatch({ kind: 'restore-decided', decision: 'ask' })
        this.asked.add(pane)
      } else {
        this.enqueue(pane)
      }
    }
    startReport(feed, causeOf(last, this.boot), asking, store.lost)
    this.work()
  }

  /** The user's answer to "Restore session". Panes left out stay asleep. */
  answer(paneIds?: PaneId[]): void {
    for (const pane of this.asked) {
      if (!paneIds || paneIds.includes(pane.id)) this.enqueue(pane)
      else pane.dispatch({ kind: 'restore-decided', decision: 'declined' })
    }
    this.asked.clear()
    changeReport(this.needs.feed, { asking: null })
    this.work()
  }

  /** Restores a pane that a client has put back, as if it had been here at the start. */
  admit(pane: LivePane): void {
    this.enqueue(pane)
    this.work()
  }

  dispose(): void {
    this.unsubscribe()
  }

  private enqueue(pane: LivePane): void {
    const { asleep } = pane.record
    pane.dispatch({ kind: 'restore-decided', decision: asleep ? 'leave-asleep' : 'queue' })
    if (!asleep) this.queue.add(pane)
  }

  /** Stores that the coming stop is planned. */
  markStopping(): void {
    this.setMark({ phase: 'stopping', unfinishedRestores: 0 })
  }

  private setMark(patch: Partial<HostMark>): void {
    this.mark = { ...this.mark, ...patch }
    this.needs.store.stageMark(this.mark)
    this.needs.store.commit('synced')
  }

  private rank(pane: LivePane): number {
    return this.needs.places.visibility(pane.id)
  }

  private hasRoom(): boolean {
    const isAnyVisible = [...this.starting].some((pane) => this.rank(pane) < OUT_OF_VIEW_RANK)
    return this.starting.size < (isAnyVisible ? STARTS_BESIDE_VISIBLE : STARTS_OUT_OF_VIEW)
  }

  private work(): void {
    while (this.hasRoom() && this.queue.size > 0 && !this.needs.panes.isStopping) {
      // Chosen late, so that a pane the user has just switched to goes next.
      const next = [...this.queue].reduce((best, pane) =>
        this.rank(pane) < this.rank(best) ? pane : best,
      )
      this.queue.delete(next)
      this.starting.add(next)
      void within(TURN_LIMIT_MS, this.start(next), null).then(() => {
        this.starting.delete(next)
        if (this.starting.size + this.queue.size === 0) this.setMark({ unfinishedRestores: 0 })
        this.work()
      })
    }
  }

  private start(pane: LivePane): Promise<void> {
    const { launch } = pane.record
    if (!launch || !findAgent(launch.agent)?.startsAlone) return this.launch(pane, TURN_LIMIT_MS)
    const place = `${launch.agent} ${launch.cwd}`
    const next = async (): Promise<void> => {
      if (!this.needs.panes.isStopping)
        await within(ALONE_LIMIT_MS, this.launch(pane, ALONE_LIMIT_MS), null)
    }
    const turn = (this.startingAlone.get(place) ?? Promise.resolve()).then(next, next)
    this.startingAlone.set(place, turn)
    return turn
  }

  private async launch(pane: LivePane, limitMs: number): Promise<void> {
    await this.restore(pane, true)
    const isUp = (): boolean =>
      pane.agent?.status !== 'starting' || pane.state.outcome.state === 'confirmed'
    await pollUntil(isUp, limitMs)
  }

  /** Starts the pane, unless the user has dealt with it while it was queued. */
  private async restore(pane: LivePane, mayRunPrograms: boolean): Promise<void> {
    const runAgain = mayRunPrograms ? this.needs.sources.settings().runAgain : []
    // The pane itself shows any failure, so the operation is refused only when the host is stopping.
    await pane.run({ kind: 'restore', runAgain }).catch(() => {})
  }

  private followPanes(): void {
    const { feed, panes } = this.needs
    const { report } = feed.state
    if (!report) return
    for (const pane of this.asked) {
      if (pane.state.life === 'closed' || waitsFor(pane.state) !== 'answer') this.asked.delete(pane)
    }
    // The user has dealt, one by one, with every pane that the restore asked about.
    const isAnswered = report.asking !== null && this.asked.size === 0
    if (isAnswered && !panes.isStopping) this.setMark({ unfinishedRestores: 0 })
    changeReport(feed, { panes: currentEntries(feed), asking: isAnswered ? null : report.asking })
  }
}
