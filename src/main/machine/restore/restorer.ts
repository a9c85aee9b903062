// The restore at start-up: why it is needed, in what order panes start, and its report.
import { availableParallelism } from 'node:os'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import {
  LOCAL_HOST,
  type ReportedPane,
  type RestoreCause,
  type RestoreReport,
} from '../../../shared/protocol/state'
import { findAgent } from '../../agents/lookup'
import { pollUntil, within } from '../../base/async'
import { processTable } from '../../platform/processes'
import type { HostContext } from '../context'
import { type LivePane, outcome } from '../pane/live-pane'
import type { HostMark } from '../store/records'
import type { Resumer } from './resumer'
import { endSurvivors } from './survivors'

/** Agents start with a burst of CPU, so more at once would only slow the visible ones. */
const STARTS_BESIDE_VISIBLE = Math.min(6, Math.max(3, availableParallelism()))
/** Agents also wait while they start, and fewer would leave the cores idle. */
const STARTS_OUT_OF_VIEW = 8
const OUT_OF_VIEW_RANK = 2
/** How long a pane that is slow, or stuck, may keep the next one waiting. */
const TURN_LIMIT_MS = 5000
/** The same for a pane that must not start beside it. */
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

function reported({ id, host, title, cwd, agent, sessionId, restore }: Pane): ReportedPane {
  return { id, host, title, cwd, agent, sessionId, restore }
}

function hasOutcome({ restore }: ReportedPane): boolean {
  return ['confirmed', 'fresh', 'live'].includes(restore.state) && restore.actions.length === 0
}

export class Restorer {
  private readonly queue = new Set<LivePane>()
  private readonly asked = new Set<LivePane>()
  private readonly startingAlone = new Map<string, Promise<void>>()
  private readonly starting = new Set<LivePane>()
  private mark: HostMark

  constructor(
    private readonly host: HostContext,
    private readonly resumer: Resumer,
    private readonly boot: Boot,
  ) {
    this.mark = { phase: 'running', bootId: boot.bootId, unfinishedRestores: 0 }
    host.feed.subscribe((_seq, event) => {
      // Later, so that subscribers get the pane's event before the report's.
      if (event.kind !== 'patch') queueMicrotask(() => this.followPanes())
    })
  }

  /** Marks every pane pending and returns; the panes start in the background. */
  begin(): void {
    const { store, feed } = this.host
    const last = store.loaded.mark
    const panes = [...this.host.panes.values()].sort((a, b) => this.rank(a) - this.rank(b))
    const agents = panes.filter(({ record }) => record.launch && !record.asleep)
    const unfinished = last?.unfinishedRestores ?? 0
    let asking: RestoreReport['asking'] = null
    if (agents.length > 0 && this.host.settings().restore === 'ask') asking = 'setting'
    if (agents.length > 0 && unfinished >= CRASH_LOOP_STARTS) asking = 'crash-loop'
    this.setMark({ unfinishedRestores: agents.length > 0 && !asking ? unfinished + 1 : unfinished })

    // Pids mean nothing after a reboot.
    const processes = last?.bootId === this.boot.bootId ? processTable.list() : Promise.resolve([])
    for (const pane of panes) {
      const { record } = pane
      pane.outcome = outcome('pending', { queued: true, message: 'Waiting to start…' })
      if (record.midTurn) pane.update({ midTurn: false, cutOff: true }, 'written')
      pane.lifecycle
        .run(async () => endSurvivors(this.host, record, await processes))
        .catch((error: unknown) => this.host.log(`Looking for survivors failed: ${error}`))

      if (!record.launch) {
        void pane.lifecycle.run(() =>
          this.resumer.resume(pane, { automatic: unfinished < CRASH_LOOP_STARTS }),
        )
      } else if (record.asleep) {
        pane.outcome = outcome('pending', { message: 'Asleep, as you left it.' })
        this.resumer.giveShell(pane)
      } else if (asking) {
        pane.outcome = outcome('pending', { message: 'Waiting for you to restore it.' })
        this.asked.add(pane)
      } else {
        this.queue.add(pane)
      }
      pane.publish()
    }
    const entries = Object.values(feed.state.panes).map(reported)
    const report = { cause: causeOf(last, this.boot), host: LOCAL_HOST, at: Date.now(), asking }
    if (entries.length > 0) feed.set('report', { ...report, dismissed: false, panes: entries })
    this.work()
  }

  /** The user's answer to "Restore session". Panes left out stay pending. */
  run(paneIds?: PaneId[]): void {
    for (const pane of this.asked) {
      if (pane.outcome.state !== 'pending') continue
      if (paneIds && !paneIds.includes(pane.id)) {
        pane.setOutcome(outcome('pending', { message: 'Left asleep. Its conversation is kept.' }))
        this.resumer.giveShell(pane)
        continue
      }
      pane.setOutcome(outcome('pending', { queued: true, message: 'Waiting to start…' }))
      this.queue.add(pane)
    }
    this.asked.clear()
    this.changeReport({ asking: null })
    this.work()
  }

  /** Takes a pane that a client has put back into the queue, as if it had been here at the start. */
  admit(pane: LivePane): void {
    if (pane.record.asleep) {
      pane.setOutcome(outcome('pending', { message: 'Asleep, as you left it.' }))
      this.resumer.giveShell(pane)
      return
    }
    pane.setOutcome(outcome('pending', { queued: true, message: 'Waiting to start…' }))
    this.queue.add(pane)
    this.work()
  }

  /** A remote has restored its panes. What is still open in the present report stays in it. */
  reportElsewhere(host: string, cause: RestoreCause, paneIds: PaneId[]): void {
    const { report, panes } = this.host.feed.state
    const open = report?.panes.filter((entry) => !hasOutcome(entry)) ?? []
    // This host's own restore was waiting for that remote, and already follows its panes.
    const isFollowed = paneIds.every((id) => open.some((entry) => entry.id === id))
    if (isFollowed && (paneIds.length === 0 || !report?.dismissed)) return
    const entries = [
      ...open.filter(({ id }) => !paneIds.includes(id)),
      ...paneIds.flatMap((id) => panes[id] ?? []).map(reported),
    ]
    const asking = report?.asking ?? null
    this.host.feed.set('report', {
      cause,
      host,
      at: Date.now(),
      asking,
      dismissed: false,
      panes: entries,
    })
  }

  changeReport(patch: Partial<RestoreReport>): void {
    const { report } = this.host.feed.state
    if (report) this.host.feed.set('report', { ...report, ...patch })
  }

  /** The planned-stop marker. */
  markStopping(): void {
    this.setMark({ phase: 'stopping', unfinishedRestores: 0 })
  }

  private setMark(patch: Partial<HostMark>): void {
    this.mark = { ...this.mark, ...patch }
    this.host.store.stageMark(this.mark)
    this.host.store.commit('synced')
  }

  private rank(pane: LivePane): number {
    return this.host.places.visibility(pane.id)
  }

  private hasRoom(): boolean {
    const isAnyVisible = [...this.starting].some((pane) => this.rank(pane) < OUT_OF_VIEW_RANK)
    return this.starting.size < (isAnyVisible ? STARTS_BESIDE_VISIBLE : STARTS_OUT_OF_VIEW)
  }

  private work(): void {
    while (this.hasRoom() && this.queue.size > 0 && !this.host.stopping) {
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
      if (!this.host.stopping) await within(ALONE_LIMIT_MS, this.launch(pane, ALONE_LIMIT_MS), null)
    }
    const turn = (this.startingAlone.get(place) ?? Promise.resolve()).then(next, next)
    this.startingAlone.set(place, turn)
    return turn
  }

  private async launch(pane: LivePane, limitMs: number): Promise<void> {
    await pane.lifecycle.run(async () => {
      if (pane.outcome.queued && !pane.isClosed)
        await this.resumer.resume(pane, { automatic: true })
    })
    const isUp = (): boolean =>
      pane.agent?.status !== 'starting' || pane.outcome.state === 'confirmed'
    await pollUntil(isUp, limitMs)
  }

  private followPanes(): void {
    const { report, panes } = this.host.feed.state
    if (!report) return
    const entries = report.panes.flatMap((entry) => {
      const pane = panes[entry.id]
      if (!pane) return []
      return hasOutcome(entry) ? entry : reported(pane)
    })
    for (const pane of this.asked) {
      if (pane.isClosed || pane.outcome.state !== 'pending') this.asked.delete(pane)
    }
    // Each pane that was asked about has been dealt with by itself.
    const answered = report.asking !== null && this.asked.size === 0
    if (answered && !this.host.stopping) this.setMark({ unfinishedRestores: 0 })
    this.changeReport({ panes: entries, asking: answered ? null : report.asking })
  }
}
