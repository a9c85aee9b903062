// The host's side of one folder of session copies: the kept copies, or the trash.

import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import { type CopyAddress, listCopies, type SessionCopy } from './copy-files'
import { changeLane, lookupLane, type StorePool } from './lanes'

export class SessionCopies {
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

  /** @param from a folder to copy from in place of the session's store */
  make(key: SessionKey, title: string | null, from?: string): Promise<void> {
    return this.pool.run(changeLane(key), 'makeCopy', { ...this.addressOf(key), title, from })
  }

  putBack(key: SessionKey): Promise<void> {
    return this.pool.run(changeLane(key), 'putCopyBack', this.addressOf(key))
  }

  /** For a session that has gone from its store: whether the user removed it in the agent. */
  wasDeleted(copy: SessionCopy): Promise<boolean> {
    return this.pool.run(lookupLane(copy), 'wasDeleted', copy)
  }

  /** Removes whatever there is for this session, even a copy that was cut short. */
  clear(key: SessionKey): Promise<void> {
    return this.pool.run(changeLane(key), 'removeCopy', this.addressOf(key))
  }

  /** Needs no answer from the agent's store. */
  discard(copy: SessionCopy): Promise<void> {
    return rm(dirname(copy.folder), { recursive: true, force: true })
  }

  private addressOf(key: SessionKey): CopyAddress {
    return { shelf: this.shelf, key: keyOf(key) }
  }
}
