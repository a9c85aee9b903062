// Some agents delete old transcripts. This keeps a copy of those that are in panes or pinned.

import { type SessionKey, TRASH_DAYS } from '../../../shared/protocol/history'
import { messageOf } from '../../../shared/protocol/messages'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { findAgent } from '../../agents/lookup'
import { within } from '../../base/async'
import type { Log } from '../../base/log'
import type { StateFeed } from '../host/state-feed'
import { keyOfRecord, keyText } from '../store/session-keys'
import type { History, HistoryContext } from './history'

/** Twice after a turn, since an agent's last write can trail its last hook. */
const AFTER_TURN_MS = [500, 10_000]
/** Out of the way of the restore. */
const AFTER_START_MS = 20_000
const ROUND_MS = 60 * 60 * 1000
/** Copying a large transcript after every turn takes at most one part in this of the time. */
const REST_FACTOR = 20
const STOP_LIMIT_MS = 3000
const NOTICE = 'kept-copies'

interface KeeperNeeds extends Pick<HistoryContext, 'panes' | 'login' | 'stores'> {
  feed: StateFeed
  log: Log
}

export class Keeper {
  private readonly due = new Map<string, SessionKey>()
  private readonly seen = new Map<PaneId, string>()
  private readonly timers = new Set<NodeJS.Timeout>()
  private readonly unsubscribe: () => void
  private restUntil = 0

  constructor(
    private readonly host: KeeperNeeds,
    private readonly history: History,
  ) {
    this.unsubscribe = host.feed.subscribe((_seq, event) => {
      if (event.kind === 'pane') this.notice(event.pane)
      if (event.kind === 'paneRemoved') this.seen.delete(event.paneId)
    })
    this.after(AFTER_START_MS, () => this.round())
  }

  async stop(): Promise<void> {
    this.unsubscribe()
    for (const timer of this.timers) clearTimeout(timer)
    await within(STOP_LIMIT_MS, this.copyDue(), null)
  }

  private notice({ id, status }: Pane): void {
    const record = this.host.panes.get(id)?.record
    const key = record && keyOfRecord(record)
    if (!key) return
    this.history.notes.rememberLaunch(record)
    const now = `${record.midTurn} ${keyText(key)}`
    const before = this.seen.get(id)
    this.seen.set(id, now)
    // A pane that is only being restored has nothing new.
    if (before === now || record.midTurn || (before === undefined && status === 'asleep')) return
    this.due.set(keyText(key), key)
    for (const ms of AFTER_TURN_MS) {
      this.after(Math.max(ms, this.restUntil - performance.now()), () => {
        if (ms !== AFTER_TURN_MS[0]) this.due.set(keyText(key), key)
        return this.copyDue()
      })
    }
  }

  private after(ms: number, job: () => Promise<void>): void {
    const timer = setTimeout(() => {
      this.timers.delete(timer)
      job().catch((error: unknown) => this.host.log(`Keeping copies failed: ${messageOf(error)}`))
    }, ms).unref()
    this.timers.add(timer)
  }

  private wanted(): Map<string, SessionKey> {
    const inPanes = [...this.host.panes.values()].flatMap(({ record }) => keyOfRecord(record) ?? [])
    const pinned = this.history.notes.all.filter((note) => note.pinned && note.deletedAt === null)
    return new Map(
      [...inPanes, ...pinned].map(({ agent, store, id }) => [
        keyText({ agent, store, id }),
        { agent, store, id },
      ]),
    )
  }

  /** One that fails is tried again with the next. */
  private copyDue(): Promise<void> {
    return this.history.changes.run(async () => {
      const keys = [...this.due]
      const startedAt = performance.now()
      this.due.clear()
      for (const [name, key] of keys) {
        try {
          await keepCopy(this.history, key)
        } catch (error) {
          this.due.set(name, key)
          const message = `Reprise could not keep its copy of session ${key.id}: ${messageOf(error)}`
          this.host.feed.notify({ id: NOTICE, level: 'warning', message, dismissable: true })
        }
      }
      if (this.due.size === 0) this.host.feed.withdraw(NOTICE)
      // Starting the thread is no measure of a copy.
      const took = Math.max(0, performance.now() - startedAt - 1000)
      if (keys.length > 0) this.restUntil = performance.now() + REST_FACTOR * took
    })
  }

  /** Also drops what is no longer needed. A copy whose original has been lost always stays. */
  private async round(): Promise<void> {
    this.after(ROUND_MS, () => this.round())
    const { history, host } = this
    for (const [name, key] of this.wanted()) this.due.set(name, key)
    await this.copyDue()
    await history.changes.run(async () => {
      const env = await host.login.base()
      for (const copy of host.stores.kept.list()) {
        const lookup = await findAgent(copy.agent)?.findSession(copy, env)
        const isSpare = lookup?.kind === 'found' && !this.wanted().has(keyText(copy))
        if (isSpare || (lookup?.kind === 'missing' && host.stores.kept.wasDeleted(copy)))
          await history.run('discard', 'kept', copy)
      }
      await emptyOldTrash(history)
    })
  }
}

/** A transcript that has been emptied is not found, and so never replaces a good copy. */
export async function keepCopy(history: History, key: SessionKey): Promise<void> {
  const agent = findAgent(key.agent)
  const lookup =
    agent?.history && (await agent.findSession(key, await history.context.login.base()))
  if (lookup?.kind === 'found') await history.run('copy', 'kept', key, lookup.title)
}

export async function emptyOldTrash(history: History): Promise<void> {
  const limit = Date.now() - TRASH_DAYS * 24 * 60 * 60 * 1000
  for (const copy of history.trash.list().filter(({ madeAt }) => madeAt < limit))
    await history.run('discard', 'trash', copy)
}
