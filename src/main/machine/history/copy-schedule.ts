// Keeps a copy of each session that is in a pane or pinned, and tells the user when it cannot.

import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import { messageOf } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import { agentName, findAgent } from '../../agents/lookup'
import type { Log } from '../../base/log'
import type { SessionCopy } from '../agent-stores/copy-files'
import type { Kept, Stretch } from '../agent-stores/kept-copy'
import type { StateFeed } from '../host/state-feed'
import { handedFromOf } from '../pane/state/view'
import { keyOfRecord, literalKey } from '../store/session-keys'
import { emptyOldTrash, keepCopy } from './copy-chores'
import type { History, HistoryContext } from './history'

/** The first round waits until the restore is out of the way. */
const AFTER_START_MS = 20_000
const ROUND_MS = 60 * 60 * 1000
const FAILURE_NOTICE = 'kept-copies'

interface CopyScheduleNeeds extends Pick<HistoryContext, 'panes' | 'login' | 'stores'> {
  feed: StateFeed
  log: Log
}

export class CopySchedule {
  /** Sessions whose last copy failed. The notice stays up until there are none. */
  private readonly failed = new Set<string>()
  /** Sessions that the user has been told are behind their copies. */
  private readonly behind = new Set<string>()
  private readonly unsubscribe: () => void
  private timer: NodeJS.Timeout

  constructor(
    private readonly host: CopyScheduleNeeds,
    private readonly history: History,
  ) {
    this.unsubscribe = host.feed.subscribe((_seq, event) => {
      if (event.kind === 'pane') this.rememberLaunch(event.pane.id)
    })
    this.timer = this.roundAfter(AFTER_START_MS)
  }

  stop(): void {
    this.unsubscribe()
    clearTimeout(this.timer)
  }

  /** Never rejects: a failure is shown as a notice. Null when nothing could be copied. */
  async copy(key: SessionKey, stretch: Stretch | null = null): Promise<Kept | null> {
    const { feed } = this.host
    try {
      const kept = await this.history.inTurn(key, () => keepCopy(this.host, key, stretch))
      this.failed.delete(literalKey(key))
      if (this.failed.size === 0) feed.withdraw(FAILURE_NOTICE)
      if (kept) this.tellOfDamage(key, kept)
      return kept
    } catch (error) {
      this.failed.add(literalKey(key))
      const message = `Reprise could not keep its copy of session ${key.id}: ${messageOf(error)}`
      feed.notify({ id: FAILURE_NOTICE, level: 'warning', message, dismissable: true })
      return null
    }
  }

  private tellOfDamage(key: SessionKey, { standing, asideFolder }: Kept): void {
    const { feed } = this.host
    const id = `damaged-session-${key.id}`
    const store = `${agentName(key.agent)}'s store`
    const tell = (message: string): void =>
      feed.notify({ id, level: 'warning', message, dismissable: true })
    if (standing !== 'behind' && this.behind.delete(id)) feed.withdraw(id)
    if (standing === 'diverged') {
      tell(
        `Session ${key.id} has diverged: ${store} and Reprise's copy each have turns that the ` +
          `other lacks. Both are kept, the copy in ${asideFolder}`,
      )
    } else if (standing === 'behind' && !this.behind.has(id)) {
      this.behind.add(id)
      tell(
        `${store} has lost part of session ${key.id}. Reprise's copy still has it, and the next ` +
          'resume mends it. If it is running, put its pane to sleep and resume it before you go on.',
      )
    }
  }

  /** So that the session can be started the same way once its pane has moved on. */
  private rememberLaunch(paneId: PaneId): void {
    const { record, state } = this.host.panes.get(paneId) ?? {}
    const key = record && keyOfRecord(record)
    if (!key || !state || !record.launch || !record.session || record.transit) return
    const ran = { launch: record.launch, bypassesPermissions: record.session.bypassesPermissions }
    const handedFrom = handedFromOf(state)
    this.history
      .note(key, { ran, movedTo: record.movedTo, ...(handedFrom && { handedFrom }) }, 'written')
      .catch((error: unknown) => this.host.log(`A launch was not noted: ${messageOf(error)}`))
  }

  private roundAfter(ms: number): NodeJS.Timeout {
    return setTimeout(() => {
      this.timer = this.roundAfter(ROUND_MS)
      this.round().catch((error: unknown) =>
        this.host.log(`Keeping copies failed: ${messageOf(error)}`),
      )
    }, ms).unref()
  }

  private wanted(): SessionKey[] {
    const inPanes = [...this.host.panes.values()].flatMap(({ record }) => keyOfRecord(record) ?? [])
    const pinned = this.history.notes.all.filter((note) => note.pinned && note.deletedAt === null)
    return [...inPanes, ...pinned].map(keyOf)
  }

  /** Brings every copy up to date, and drops the copies that are no longer needed. */
  private async round(): Promise<void> {
    const { kept, trash } = this.host.stores
    // One at a time in each store, so that a turn's own copy never queues behind the whole round.
    const byStore = Map.groupBy(this.wanted(), ({ store }) => store).values()
    await Promise.all(
      byStore.map(async (keys) => {
        for (const key of keys) await this.copy(key)
      }),
    )
    await emptyOldTrash(trash)
    await Promise.all(
      kept.list().map((copy) => this.history.inTurn(copy, () => this.dropIfSpare(copy))),
    )
  }

  /** A copy that has anything which the store has lost always stays. */
  private async dropIfSpare(copy: SessionCopy): Promise<void> {
    const { stores, login } = this.host
    const agent = findAgent(copy.agent)
    const lookup = agent && (await stores.findSession(agent, keyOf(copy), await login.base()))
    // Stores are not compared, since a pane may reach the same store by another path.
    const isWanted = this.wanted().some((key) => key.agent === copy.agent && key.id === copy.id)
    const isSpare = lookup?.kind === 'found' && !isWanted && (await stores.kept.isSpare(copy))
    if (isSpare || (lookup?.kind === 'missing' && (await stores.kept.wasDeleted(copy))))
      await stores.kept.discard(copy)
  }
}
