// Some agents delete old transcripts. This keeps a copy of each session that is in a pane or pinned.

import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import { messageOf } from '../../../shared/protocol/messages'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { findAgent } from '../../agents/lookup'
import { within } from '../../base/async'
import type { Log } from '../../base/log'
import type { SessionCopy } from '../agent-stores/copy-files'
import type { StateFeed } from '../host/state-feed'
import type { PaneRecord } from '../store/records'
import { keyOfRecord, literalKey } from '../store/session-keys'
import { emptyOldTrash, keepCopy } from './copy-chores'
import type { History, HistoryContext } from './history'

/** Twice after a turn, since an agent's last write can trail its last hook. */
const AFTER_TURN_MS = [500, 10_000]
/** The first round waits until the restore is out of the way. */
const AFTER_START_MS = 20_000
const ROUND_MS = 60 * 60 * 1000
/** After a copy, the next copies wait this many times as long as the copy took. */
const REST_FACTOR = 20
/** Allowed for starting a helper, which says nothing of what a copy costs. */
const START_ALLOWANCE_MS = 1000
/** Time spent waiting for a store that hung must not put its copies off for long. */
const MAX_REST_MS = 2 * 60 * 1000
const STOP_LIMIT_MS = 3000
const NOTICE = 'kept-copies'

interface CopyScheduleNeeds extends Pick<HistoryContext, 'panes' | 'login' | 'stores'> {
  feed: StateFeed
  log: Log
}

export class CopySchedule {
  private readonly due = new Map<string, SessionKey>()
  /** For each pane, its session and whether it was in mid-turn, as last seen. */
  private readonly seen = new Map<PaneId, string>()
  /** Sessions whose last copy failed. The notice stays up until there are none. */
  private readonly failed = new Set<string>()
  /** Sessions whose copy is waiting for its turn. A second request adds nothing to the first. */
  private readonly queued = new Set<string>()
  private readonly copying = new Set<Promise<void>>()
  private readonly timers = new Set<NodeJS.Timeout>()
  private readonly unsubscribe: () => void
  /** By store: the time before which no copy from it is started. */
  private readonly restUntil = new Map<string, number>()

  constructor(
    private readonly host: CopyScheduleNeeds,
    private readonly history: History,
  ) {
    this.unsubscribe = host.feed.subscribe((_seq, event) => {
      if (event.kind === 'pane') this.paneChanged(event.pane)
      if (event.kind === 'paneRemoved') this.seen.delete(event.paneId)
    })
    this.after(AFTER_START_MS, () => this.round())
  }

  async stop(): Promise<void> {
    this.unsubscribe()
    for (const timer of this.timers) clearTimeout(timer)
    await within(STOP_LIMIT_MS, Promise.all([...this.copying, this.copyDue()]), null)
  }

  private paneChanged({ id, status }: Pane): void {
    const record = this.host.panes.get(id)?.record
    const key = record && keyOfRecord(record)
    if (!key) return
    this.rememberLaunch(key, record)
    const now = `${record.midTurn} ${literalKey(key)}`
    const before = this.seen.get(id)
    this.seen.set(id, now)
    // A pane that is only being restored has nothing new.
    if (before === now || record.midTurn || (before === undefined && status === 'asleep')) return
    this.due.set(literalKey(key), key)
    const restMs = (this.restUntil.get(key.store) ?? 0) - performance.now()
    for (const ms of AFTER_TURN_MS) {
      this.after(Math.max(ms, restMs), () => {
        if (ms !== AFTER_TURN_MS[0]) this.due.set(literalKey(key), key)
        return this.copyDue()
      })
    }
  }

  /** So that the session can be started the same way once its pane has moved on. */
  private rememberLaunch(key: SessionKey, { launch, session }: PaneRecord): void {
    if (!launch || !session) return
    const ran = { launch, bypassesPermissions: session.bypassesPermissions }
    this.history
      .note(key, { ran }, 'written')
      .catch((error: unknown) => this.host.log(`A launch was not noted: ${messageOf(error)}`))
  }

  private after(ms: number, job: () => Promise<void>): void {
    const timer = setTimeout(() => {
      this.timers.delete(timer)
      job().catch((error: unknown) => this.host.log(`Keeping copies failed: ${messageOf(error)}`))
    }, ms).unref()
    this.timers.add(timer)
  }

  private wanted(): SessionKey[] {
    const inPanes = [...this.host.panes.values()].flatMap(({ record }) => keyOfRecord(record) ?? [])
    const pinned = this.history.notes.all.filter((note) => note.pinned && note.deletedAt === null)
    return [...inPanes, ...pinned].map(keyOf)
  }

  /** The copies do not wait for each other here, so a store that hangs holds up no other store. */
  private async copyDue(): Promise<void> {
    const started = [...this.due.values()].map((key) => this.copy(key))
    this.due.clear()
    for (const copying of started) {
      this.copying.add(copying)
      void copying.then(() => this.copying.delete(copying))
    }
    await Promise.all(started)
  }

  /** Never rejects. A copy that fails is shown as a notice, and is due again. */
  private async copy(key: SessionKey): Promise<void> {
    const { feed } = this.host
    const name = literalKey(key)
    if (this.queued.has(name)) return
    this.queued.add(name)
    try {
      await this.history.inTurn(key, async () => {
        this.queued.delete(name)
        const startedAt = performance.now()
        await keepCopy(this.host, key)
        const tookMs = Math.max(0, performance.now() - startedAt - START_ALLOWANCE_MS)
        this.restUntil.set(
          key.store,
          performance.now() + Math.min(REST_FACTOR * tookMs, MAX_REST_MS),
        )
      })
      this.failed.delete(name)
      if (this.failed.size === 0) feed.withdraw(NOTICE)
    } catch (error) {
      this.queued.delete(name)
      this.failed.add(name)
      this.due.set(name, key)
      const message = `Reprise could not keep its copy of session ${key.id}: ${messageOf(error)}`
      feed.notify({ id: NOTICE, level: 'warning', message, dismissable: true })
    }
  }

  /** Brings every copy up to date, and drops the copies that are no longer needed. */
  private async round(): Promise<void> {
    this.after(ROUND_MS, () => this.round())
    const { kept, trash } = this.host.stores
    for (const key of this.wanted()) this.due.set(literalKey(key), key)
    await this.copyDue()
    await emptyOldTrash(trash)
    await Promise.all(
      kept.list().map((copy) => this.history.inTurn(copy, () => this.dropIfSpare(copy))),
    )
  }

  /** A copy whose original has been lost always stays. */
  private async dropIfSpare(copy: SessionCopy): Promise<void> {
    const { stores, login } = this.host
    const agent = findAgent(copy.agent)
    const lookup = agent && (await stores.findSession(agent, keyOf(copy), await login.base()))
    // Stores are not compared, since a pane may reach the same store by another path.
    const isWanted = this.wanted().some((key) => key.agent === copy.agent && key.id === copy.id)
    const isSpare = lookup?.kind === 'found' && !isWanted
    if (isSpare || (lookup?.kind === 'missing' && (await stores.kept.wasDeleted(copy))))
      await stores.kept.discard(copy)
  }
}
