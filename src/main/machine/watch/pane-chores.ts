// The work that no event announces, done on a slow beat and only for panes where something moved.

import { messageOf } from '../../../shared/protocol/messages'
import type { Log } from '../../base/log'
import { type ProcessSnapshot, processTable } from '../../platform/processes'
import type { SessionTracker } from '../hooks/session-tracker'
import type { Places } from '../host/places'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import { forecast } from '../plan/readiness'
import type { FactSources } from '../plan/sources'
import { lookForInput } from '../prompts/input-check'
import type { MachineSettings } from '../settings/machine-settings'
import type { PaneRecord } from '../store/records'
import { hasBackgroundProcess, isDueToSleep } from './auto-sleep'
import { type Follower, needsEvidence } from './follower'
import type { Foreground } from './foreground'

const BEAT_MS = 250
/** A program shows itself within moments of the key that started it, even if it prints nothing. */
const WATCH_AFTER_KEY_MS = 3000
const SCAN_EVERY_MS = 2000
const SAVE_WHEN_QUIET_MS = 400
const SAVE_GAP_MS = 1000
const SAVE_WHILE_BUSY_MS = 10_000
const OBSERVE_EVERY_MS = 1000
/** Evidence is looked for only just after output, so an idle agent costs nothing. */
const FOLLOW = { everyMs: 400, afterOutputMs: 3000 }
/** For an idle agent that nobody is typing to, and that still draws, say, a clock. */
const FOLLOW_IDLE_EVERY_MS = 2000
const OBSERVE_FOR_MS = 120_000
const SLEEP_RETRY_MS = 10_000
const FORECAST_EVERY_MS = { agent: 15_000, shell: 60_000 }
/** Beyond a dozen panes, one that has not changed is forecast less often, so the cost stays level. */
const FORECAST_MS_PER_PANE = 1250
/** Chores would delay an echo, so they wait for a gap between keys, though not for ever. */
const KEY_GAP_MS = 200
const YIELD_TO_KEYS_MS = 3000

/** When each chore was last done for a pane. */
interface ChoreTimes {
  busy: boolean
  /** Waiting for an agent's store, which may be slow. The other chores go on meanwhile. */
  askingStore: boolean
  scannedAt: number
  savedAt: number
  observedAt: number
  followedAt: number
  sleepTriedAt: number
  /** Why the last try was refused. */
  sleepRefusal: string | null
  forecastAt: number
  forecastFor: { record: PaneRecord; settings: MachineSettings } | null
}

/** What one beat's chores share. */
interface Beat {
  /** On the `performance.now()` clock. */
  now: number
  settings: MachineSettings
  paneCount: number
  processes: ProcessSnapshot
}

function isForecastCurrent({ record }: LivePane, chores: ChoreTimes, beat: Beat): boolean {
  const usual = FORECAST_EVERY_MS[record.launch ? 'agent' : 'shell']
  return (
    chores.forecastFor?.record === record &&
    chores.forecastFor.settings === beat.settings &&
    beat.now - chores.forecastAt <= Math.max(usual, beat.paneCount * FORECAST_MS_PER_PANE)
  )
}

function mayHaveNewEvidence(pane: LivePane, { followedAt }: ChoreTimes): boolean {
  return followedAt < pane.lastOutputAt + FOLLOW.afterOutputMs && needsEvidence(pane.state)
}

/** The agent has lately started, and has not named its session. */
function isUnproven({ agent, record }: LivePane, now: number): boolean {
  return agent !== null && !record.run?.session && now - agent.startedAt < OBSERVE_FOR_MS
}

function isAgentAtRest(pane: LivePane, chores: ChoreTimes, { now, settings }: Beat): boolean {
  const { agent } = pane
  return (
    agent?.status === 'idle' &&
    agent.typing.promptedAt === null &&
    !isUnproven(pane, now) &&
    !mayHaveNewEvidence(pane, chores) &&
    !isDueToSleep(pane.state, settings.sleepAfterMinutes, () => false)
  )
}

function isWatched(pane: LivePane, now: number): boolean {
  const startedAt = Math.max(pane.state.lastKeyAt, pane.child?.startedAt ?? 0)
  return now - startedAt < WATCH_AFTER_KEY_MS
}

/** True of most panes most of the time, which keeps idle panes cheap. */
function isAtRest(pane: LivePane, chores: ChoreTimes, beat: Beat): boolean {
  const { terminal, record, lastOutputAt } = pane
  return (
    (!pane.agent || isAgentAtRest(pane, chores, beat)) &&
    lastOutputAt <= Math.min(chores.savedAt, chores.scannedAt - SCAN_EVERY_MS) &&
    terminal.size.cols === record.size.cols &&
    terminal.size.rows === record.size.rows &&
    !isWatched(pane, beat.now) &&
    isForecastCurrent(pane, chores, beat)
  )
}

export interface ChoreNeeds {
  sources: FactSources
  panes: PaneSet
  places: Pick<Places, 'visibility'>
  tracker: SessionTracker
  foreground: Foreground
  follower: Follower
  log: Log
}

export class PaneChores {
  private readonly chores = new WeakMap<LivePane, ChoreTimes>()
  private beatAt = 0
  private readonly timer = setInterval(() => this.beat(), BEAT_MS)

  constructor(private readonly needs: ChoreNeeds) {}

  stop(): void {
    clearInterval(this.timer)
  }

  /** Works out every pane's readiness again, after a change that the host cannot watch for. */
  async forecastAll(): Promise<void> {
    await Promise.all(this.needs.panes.all().map((pane) => this.forecastPane(pane)))
  }

  private beat(): void {
    const now = performance.now()
    const panes = this.needs.panes.all()
    const isTyping = panes.some((pane) => now - pane.state.lastKeyAt < KEY_GAP_MS)
    if (isTyping && now - this.beatAt < YIELD_TO_KEYS_MS) return
    this.beatAt = now
    const settings = this.needs.sources.settings()
    const logFailure = (error: unknown): void => this.logFailure(error)
    this.needs.tracker.drainSpool().catch(logFailure)
    if (this.needs.panes.isStopping) return
    const beat = { now, settings, paneCount: panes.length, processes: processTable.snapshot() }
    for (const pane of panes) {
      const never = Number.NEGATIVE_INFINITY
      const chores = this.chores.get(pane) ?? {
        busy: false,
        askingStore: false,
        scannedAt: never,
        savedAt: never,
        observedAt: never,
        followedAt: never,
        sleepTriedAt: never,
        sleepRefusal: null,
        forecastAt: never,
        forecastFor: null,
      }
      this.chores.set(pane, chores)
      if (chores.busy || isAtRest(pane, chores, beat)) continue
      chores.busy = true
      this.tend(pane, chores, beat)
        .catch(logFailure)
        .finally(() => {
          chores.busy = false
        })
    }
  }

  private async tend(pane: LivePane, chores: ChoreTimes, beat: Beat): Promise<void> {
    const { now, processes } = beat
    const quietFor = now - pane.lastOutputAt

    const sinceSave = now - chores.savedAt
    const isDue =
      quietFor > SAVE_WHEN_QUIET_MS ? sinceSave > SAVE_GAP_MS : sinceSave > SAVE_WHILE_BUSY_MS
    if (pane.lastOutputAt > chores.savedAt && isDue) {
      chores.savedAt = now
      void this.needs.panes.saveScreen(pane)
    }

    const hasMoved = pane.lastOutputAt > chores.scannedAt - SCAN_EVERY_MS
    if (isWatched(pane, now) || (hasMoved && now - chores.scannedAt > SCAN_EVERY_MS)) {
      chores.scannedAt = now
      await this.needs.foreground.scan(pane, processes)
    }

    if (pane.agent?.status === 'starting') await lookForInput(pane)
    pane.dispatch({ kind: 'beat', size: pane.terminal.size, lastOutputAt: pane.lastOutputAt })
    if (chores.askingStore) return
    chores.askingStore = true
    this.askStore(pane, chores, beat)
      .catch((error: unknown) => this.logFailure(error))
      .finally(() => {
        chores.askingStore = false
      })
  }

  private async askStore(pane: LivePane, chores: ChoreTimes, beat: Beat): Promise<void> {
    const { now, settings, processes } = beat
    const isLeftAlone = pane.agent?.status === 'idle' && !isWatched(pane, now)
    const followEveryMs = isLeftAlone ? FOLLOW_IDLE_EVERY_MS : FOLLOW.everyMs
    if (mayHaveNewEvidence(pane, chores) && now - chores.followedAt > followEveryMs) {
      chores.followedAt = now
      await this.needs.follower.look(pane, await processes.list())
    }

    if (now - chores.observedAt > OBSERVE_EVERY_MS) {
      chores.observedAt = now
      if (isUnproven(pane, now)) await this.needs.tracker.observeSession(pane, processes)
      await this.needs.tracker.observeStatus(pane)
    }

    const hasFocus = (): boolean => this.needs.places.visibility(pane.id) === 0
    const isSleepy = (): boolean => isDueToSleep(pane.state, settings.sleepAfterMinutes, hasFocus)
    if (isSleepy() && now - chores.sleepTriedAt > SLEEP_RETRY_MS) {
      chores.sleepTriedAt = now
      if (!(await hasBackgroundProcess(pane.state)) && isSleepy())
        await this.putToSleep(pane, chores)
    }

    if (!isForecastCurrent(pane, chores, beat)) {
      chores.forecastAt = now
      chores.forecastFor = { record: pane.record, settings }
      await this.forecastPane(pane)
    }
  }

  private async putToSleep(pane: LivePane, chores: ChoreTimes): Promise<void> {
    const refusal = await pane.run({ kind: 'sleep' }).then(() => null, messageOf)
    if (refusal && refusal !== chores.sleepRefusal)
      this.needs.log(`Pane ${pane.id} is left awake: ${refusal}`)
    chores.sleepRefusal = refusal
  }

  private logFailure(error: unknown): void {
    this.needs.log(`A chore failed: ${error}`)
  }

  private async forecastPane(pane: LivePane): Promise<void> {
    const { record } = pane
    const plan = await forecast(this.needs.sources, record)
    pane.dispatch({
      kind: 'forecast',
      record,
      plan,
      usualShell: this.needs.sources.settings().shell,
    })
  }
}
