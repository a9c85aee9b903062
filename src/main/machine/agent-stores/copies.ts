// The host's side of the kept copies.

import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import type { Mark } from '../../agents/keeping-contract'
import { literalKey } from '../store/session-keys'
import { type CopyAddress, listCopies, type SessionCopy } from './copy-files'
import type { Kept, Review, Stretch } from './kept-copy'
import { changeLane, lookupLane, type StorePool } from './lanes'

/** A session that needs its kept copy before it is resumed. */
export interface Repair extends SessionKey {
  /** The store lacks the session altogether. */
  isGone: boolean
}

export class SessionCopies {
  /** Sessions whose copies this host has compared with their stores from end to end. */
  private readonly checkedWhole = new Set<string>()

  constructor(
    readonly shelf: string,
    private readonly pool: StorePool,
  ) {}

  list(): SessionCopy[] {
    return listCopies(this.shelf)
  }

  find(key: SessionKey): Promise<SessionCopy | null> {
    return this.pool.run(lookupLane(key), 'findCopy', this.addressOf(key))
  }

  /** For a session that cannot be resumed, and so has no turns to keep one by one. */
  make(key: SessionKey, title: string | null): Promise<void> {
    return this.pool.run(changeLane(key), 'makeCopy', { ...this.addressOf(key), title })
  }

  /** Has the disk hold the session as its own store has it. */
  sync(key: SessionKey, env?: Record<string, string>): Promise<void> {
    return this.pool.run(lookupLane(key), 'syncSession', { key: keyOf(key), env })
  }

  async keep(key: SessionKey, title: string | null, stretch: Stretch | null): Promise<Kept> {
    const name = literalKey(key)
    // A keep that fails may leave anything behind, so the next one checks it all again.
    const care = this.checkedWhole.delete(name) ? 'quick' : 'whole'
    const request = { ...this.addressOf(key), title, stretch }
    const kept = await this.pool.run(changeLane(key), 'keepSession', { ...request, care })
    if (kept.standing !== 'behind') this.checkedWhole.add(name)
    return kept
  }

  review(
    key: SessionKey,
    asked: { isGone: boolean; marks: Mark[]; unmarkedSince: number | null },
  ): Promise<Review> {
    return this.pool.run(lookupLane(key), 'reviewSession', { ...this.addressOf(key), ...asked })
  }

  repair({ isGone, ...key }: Repair): Promise<void> {
    return this.pool.run(changeLane(key), 'repairSession', { ...this.addressOf(key), isGone })
  }

  /** Whether the store has the session, but less of it than the copy. False if that cannot be told. */
  isBehind(key: SessionKey): Promise<boolean> {
    return this.pool.run(lookupLane(key), 'isBehind', this.addressOf(key)).catch(() => false)
  }

  isSpare(key: SessionKey): Promise<boolean> {
    return this.pool.run(changeLane(key), 'isSpare', this.addressOf(key))
  }

  /** For a session that has gone from its store: whether the user removed it in the agent. */
  wasDeleted(copy: SessionCopy): Promise<boolean> {
    return this.pool.run(lookupLane(copy), 'wasDeleted', copy)
  }

  /** Needs no answer from the agent's store. */
  discard(copy: SessionCopy): Promise<void> {
    return rm(dirname(copy.folder), { recursive: true, force: true })
  }

  private addressOf(key: SessionKey): CopyAddress {
    return { shelf: this.shelf, key: keyOf(key) }
  }
}
