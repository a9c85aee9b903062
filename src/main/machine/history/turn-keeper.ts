// Makes each turn durable: syncs the agent's store, brings the copy forward, and gives the pane the
// mark for its ledger. None of this is waited for by a hook or a key.
import { setTimeout as delay } from 'node:timers/promises'
import type { SessionKey } from '../../../shared/protocol/history'
import { messageOf } from '../../../shared/protocol/messages'
import type { AgentDescriptor, Environment } from '../../agents/descriptor'
import { findAgent } from '../../agents/lookup'
import { SerialQueue, within } from '../../base/async'
import type { Log } from '../../base/log'
import type { AgentStores } from '../agent-stores/agent-stores'
import type { LoginEnvironment } from '../environment/login-environment'
import { applyRecorded } from '../environment/variables'
import type { LivePane } from '../pane/live-pane'
import type { KeepEffect } from '../pane/state/effects'
import { WRITTEN_WITHIN_MS } from '../pane/state/ledger'
import { unmarkedStretch, unmarkedTurns } from '../plan/owed-turns'
import type { CopySchedule } from './copy-schedule'

interface Look {
  afterMs: number
  /** Left out once every turn that has ended has its mark and its outcome. */
  isSpare?: boolean
}

/** There are several looks after a turn, since an agent's last write can trail its last hook. */
const LOOKS: Record<KeepEffect['after'], Look[]> = {
  turn: [
    { afterMs: 50 },
    { afterMs: 350, isSpare: true },
    { afterMs: 1000 },
    { afterMs: WRITTEN_WITHIN_MS + 100, isSpare: true },
    { afterMs: 10_000 },
  ],
  claim: [{ afterMs: 500 }],
  enter: [{ afterMs: 1500 }],
  exit: [{ afterMs: 0 }],
}

/** How long `pane turns`, `check` and a stop wait for a store. */
const SETTLE_LIMIT_MS = 5000
const SETTLE_EVERY_MS = 200

interface KeeperNeeds {
  stores: AgentStores
  login: LoginEnvironment
  copies: Pick<CopySchedule, 'copy'>
  log: Log
}

/** The looks that are due at one session of one pane. */
interface Watch {
  pane: LivePane
  request: KeepEffect
  timers: Set<NodeJS.Timeout>
  queue: SerialQueue
  /** The turns whose outcome came from the store, and not from a hook. */
  judged: Set<number>
  /** A look that has yet to begin. A second request adds nothing to it. */
  waiting: Promise<void> | null
}

export class TurnKeeper {
  private readonly watches = new Map<string, Watch>()
  private isStopped = false

  constructor(private readonly needs: KeeperNeeds) {}

  keep(pane: LivePane, request: KeepEffect): void {
    if (this.isStopped || !findAgent(request.agent)?.keeping) return
    const name = `${pane.id} ${request.session.id}`
    const blank = {
      timers: new Set<NodeJS.Timeout>(),
      judged: new Set<number>(),
      queue: new SerialQueue(),
      waiting: null,
    }
    const watch = Object.assign(this.watches.get(name) ?? blank, { pane, request })
    this.watches.set(name, watch)
    for (const { afterMs, isSpare } of LOOKS[request.after]) {
      const timer = setTimeout(async () => {
        if (!isSpare || this.isOwed(watch)) await this.look(watch)
        watch.timers.delete(timer)
        if (watch.timers.size === 0) this.watches.delete(name)
      }, afterMs).unref()
      watch.timers.add(timer)
    }
  }

  /** Settles once the turns that have ended are kept and judged, or the store has had its time. */
  async settle(pane?: LivePane): Promise<void> {
    const watches = [...this.watches.values()].filter((watch) => !pane || watch.pane === pane)
    const deadline = performance.now() + SETTLE_LIMIT_MS
    const settleOne = async (watch: Watch): Promise<void> => {
      await this.look(watch)
      while (this.isOwed(watch) && watch.pane.agent && performance.now() < deadline) {
        await delay(SETTLE_EVERY_MS)
        await this.look(watch)
      }
    }
    await within(SETTLE_LIMIT_MS, Promise.all(watches.map(settleOne)), null)
  }

  async stop(): Promise<void> {
    await this.settle()
    this.isStopped = true
    for (const { timers } of this.watches.values()) for (const timer of timers) clearTimeout(timer)
  }

  private isOwed({ pane, request }: Watch): boolean {
    return unmarkedTurns(pane.state.turns, request.session.id).some(
      ({ endedAt, wasCutOff }) => endedAt !== null && !wasCutOff,
    )
  }

  /** Never rejects. */
  private look(watch: Watch): Promise<void> {
    watch.waiting ??= watch.queue
      .run(() => {
        watch.waiting = null
        return this.syncAndCopy(watch)
      })
      .catch((error: unknown) => this.needs.log(`A turn was not kept: ${messageOf(error)}`))
    return watch.waiting
  }

  private async syncAndCopy(watch: Watch): Promise<void> {
    const { pane } = watch
    const { agent, session } = watch.request
    const { stores, login, copies } = this.needs
    const descriptor = findAgent(agent)
    const launch = pane.record.run?.launch
    if (!descriptor || this.isStopped) return
    const env = applyRecorded(await login.base(), launch?.env ?? {})
    const place = { program: [], args: [], cwd: launch?.cwd ?? pane.record.cwd, env }
    const store = session.store ?? (await stores.storeOf(descriptor, place))
    const key = { agent, store, id: session.id }

    // A job of its own, so that it neither waits for a long copy nor fails with a full state disk.
    const failure = await stores.kept.sync(key, env).catch((error: unknown) => ({ error }))
    await this.judge(watch, descriptor, key, env)
    const [ledger, asOf] = [pane.state.turns, Date.now()]
    const kept = await copies.copy(key, unmarkedStretch(ledger, key.id))
    pane.dispatch({ kind: 'turns-kept', ledger, sessionId: key.id, asOf, kept })
    if (failure) throw failure.error
  }

  /** Asks the store about the turns whose end no hook explained. */
  private async judge(
    { pane, judged }: Watch,
    agent: AgentDescriptor,
    key: SessionKey,
    env: Environment,
  ): Promise<void> {
    const { turns } = pane.state
    // An agent can log its error after it has gone idle. Until then the turn looks interrupted, and
    // is marked as such.
    const inDoubt = turns.filter(
      (turn) => turn.outcome === 'interrupted' && judged.has(turn.number),
    )
    const unexplained = unmarkedTurns(turns, key.id).filter(({ outcome }) => !outcome)
    for (const { number, startedAt, endedAt, outcome } of [...inDoubt, ...unexplained]) {
      if (endedAt === null) continue
      const nextStartedAt = turns.find((next) => next.number > number)?.startedAt ?? null
      const span = { startedAt, nextStartedAt }
      const seen = await this.needs.stores.observeOutcome(agent, key, env, span)
      // A hook may have told the outcome while the store was being read.
      const isUntold = pane.state.turns.find((turn) => turn.number === number)?.outcome === outcome
      if (!seen || !isUntold) continue
      judged.add(number)
      pane.dispatch({ kind: 'outcome-seen', turn: number, ...seen })
    }
  }
}
