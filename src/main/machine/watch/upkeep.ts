// The work that no event announces, done on a slow beat and only for panes where something moved.

import { isDeepStrictEqual } from 'node:util'
import { type ProcessInfo, processTable } from '../../platform/processes'
import type { HostContext } from '../context'
import type { SessionTracker } from '../hooks/session-tracker'
import { checkSilence } from '../hooks/silence'
import type { LivePane } from '../pane/live-pane'
import type { PaneActions } from '../pane/pane-actions'
import type { PaneSet } from '../pane/pane-set'
import { forecast, readinessOf } from '../plan/readiness'
import type { MachineSettings } from '../settings/machine-settings'
import type { PaneRecord } from '../store/records'
import { hasBackgroundProcess, isDueToSleep } from './auto-sleep'
import type { Foreground } from './foreground'

const BEAT_MS = 250
/** A program shows itself within moments of the key that started it, even if it prints nothing. */
const WATCH_AFTER_KEY_MS = 3000
const SCAN_EVERY_MS = 2000
const SAVE_WHEN_QUIET_MS = 400
const SAVE_GAP_MS = 1000
const SAVE_WHILE_BUSY_MS = 10_000
const OBSERVE_EVERY_MS = 1000
const OBSERVE_FOR_MS = 120_000
/** An agent that has drawn something, gone quiet, and sent no hook is showing a question. */
const QUIET_START_MS = 5000
const SLEEP_RETRY_MS = 10_000
const FORECAST_EVERY_MS = { agent: 15_000, shell: 60_000 }
/** Chores would delay an echo, so they wait for a gap between keys, though not for ever. */
const KEY_GAP_MS = 200
const YIELD_TO_KEYS_MS = 3000

/** When each chore was last done for a pane. */
interface Chores {
  busy: boolean
  scannedAt: number
  savedAt: number
  observedAt: number
  sleepTriedAt: number
  forecastAt: number
  forecastFor: { record: PaneRecord; settings: MachineSettings } | null
}

function isForecastCurrent(pane: LivePane, chores: Chores, settings: MachineSettings): boolean {
  const everyMs = FORECAST_EVERY_MS[pane.record.launch ? 'agent' : 'shell']
  return (
    chores.forecastFor?.record === pane.record &&
    chores.forecastFor.settings === settings &&
    performance.now() - chores.forecastAt <= everyMs
  )
}

function isWatched(pane: LivePane): boolean {
  const startedAt = Math.max(pane.lastKeyAt, pane.child?.startedAt ?? 0)
  return performance.now() - startedAt < WATCH_AFTER_KEY_MS
}

/** Most panes, most of the time. */
function isAtRest(pane: LivePane, chores: Chores, settings: MachineSettings): boolean {
  const { terminal, record, lastOutputAt } = pane
  return (
    !pane.agent &&
    lastOutputAt <= Math.min(chores.savedAt, chores.scannedAt - SCAN_EVERY_MS) &&
    terminal.size.cols === record.size.cols &&
    terminal.size.rows === record.size.rows &&
    !isWatched(pane) &&
    isForecastCurrent(pane, chores, settings)
  )
}

export class Upkeep {
  private readonly chores = new WeakMap<LivePane, Chores>()
  private beatAt = 0
  private readonly timer = setInterval(() => this.beat(), BEAT_MS)

  constructor(
    private readonly host: HostContext,
    private readonly panes: PaneSet,
    private readonly tracker: SessionTracker,
    private readonly foreground: Foreground,
    private readonly actions: PaneActions,
  ) {}

  stop(): void {
    clearInterval(this.timer)
  }

  /** For after something that the host cannot watch may have changed. */
  async forecastAll(): Promise<void> {
    await Promise.all(this.host.panes.values().map((pane) => this.forecastPane(pane)))
  }

  private beat(): void {
    const now = performance.now()
    const isTyping = this.host.panes.values().some((pane) => now - pane.lastKeyAt < KEY_GAP_MS)
    if (isTyping && now - this.beatAt < YIELD_TO_KEYS_MS) return
    this.beatAt = now
    const settings = this.host.settings()
    const logFailure = (error: unknown): void => this.host.log(`Upkeep failed: ${error}`)
    this.tracker.drainSpool().catch(logFailure)
    if (this.host.stopping) return
    let processes: Promise<ProcessInfo[]> | undefined
    const list = (): Promise<ProcessInfo[]> => (processes ??= processTable.list())
    for (const pane of this.host.panes.values()) {
      const never = Number.NEGATIVE_INFINITY
      const chores = this.chores.get(pane) ?? {
        busy: false,
        scannedAt: never,
        savedAt: never,
        observedAt: never,
        sleepTriedAt: never,
        forecastAt: never,
        forecastFor: null,
      }
      this.chores.set(pane, chores)
      if (chores.busy || isAtRest(pane, chores, settings)) continue
      chores.busy = true
      this.tend(pane, chores, settings, list)
        .catch(logFailure)
        .finally(() => {
          chores.busy = false
        })
    }
  }

  private async tend(
    pane: LivePane,
    chores: Chores,
    settings: MachineSettings,
    list: () => Promise<ProcessInfo[]>,
  ): Promise<void> {
    const now = performance.now()
    const quietFor = now - pane.lastOutputAt
    const { cols, rows } = pane.terminal.size
    if (!isDeepStrictEqual({ cols, rows }, pane.record.size))
      pane.update({ size: { cols, rows } }, 'written')

    const sinceSave = now - chores.savedAt
    const isDue =
      quietFor > SAVE_WHEN_QUIET_MS ? sinceSave > SAVE_GAP_MS : sinceSave > SAVE_WHILE_BUSY_MS
    if (pane.lastOutputAt > chores.savedAt && isDue) {
      chores.savedAt = now
      void this.panes.saveScreen(pane)
    }

    const hasMoved = pane.lastOutputAt > chores.scannedAt - SCAN_EVERY_MS
    if (isWatched(pane) || (hasMoved && now - chores.scannedAt > SCAN_EVERY_MS)) {
      chores.scannedAt = now
      await this.foreground.scan(pane, list)
    }

    checkSilence(pane)
    const { agent, record } = pane
    if (
      agent?.status === 'starting' &&
      pane.lastOutputAt > agent.startedAt &&
      quietFor > QUIET_START_MS
    ) {
      agent.status = 'idle'
      pane.publish()
    }
    const isUnproven = agent && !record.run?.session && now - agent.startedAt < OBSERVE_FOR_MS
    if (now - chores.observedAt > OBSERVE_EVERY_MS) {
      chores.observedAt = now
      if (isUnproven) await this.tracker.observe(pane)
      this.tracker.observeStatus(pane)
    }

    if (isDueToSleep(this.host, pane) && now - chores.sleepTriedAt > SLEEP_RETRY_MS) {
      chores.sleepTriedAt = now
      if (!(await hasBackgroundProcess(pane)) && isDueToSleep(this.host, pane))
        return this.actions.sleep(pane)
    }

    if (!isForecastCurrent(pane, chores, settings)) {
      chores.forecastAt = now
      chores.forecastFor = { record: pane.record, settings }
      await this.forecastPane(pane)
    }
  }

  private async forecastPane(pane: LivePane): Promise<void> {
    const { record } = pane
    const planned = await forecast(this.host, record)
    if (pane.record !== record) return
    const readiness = readinessOf(record, planned, pane.agent && record.run)
    // An agent writes a new conversation to its store a moment after it reports the first prompt.
    const isEarly = readiness.reason === 'session-missing' && record.midTurn && pane.readiness.ready
    if (!isEarly) pane.readiness = readiness

    // The store knows titles, and earlier turns, that hooks do not mention.
    const found = planned.kind === 'launch' ? planned.session : null
    const { session, run } = record
    if (found && found.id === session?.id && (found.title !== session.title || !session.hadTurn)) {
      const learned = { ...session, hadTurn: true, title: found.title }
      pane.update({
        session: learned,
        run: run?.session?.id === session.id ? { ...run, session: learned } : run,
      })
    }
    pane.publish()
  }
}
