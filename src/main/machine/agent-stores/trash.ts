// The host's side of the trash.

import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import { listCopies, type SessionCopy } from './copy-files'
import { changeLane, type StorePool } from './lanes'
import type { Deletion, Presence, TrashAddress } from './trash-files'

export class Trash {
  constructor(
    private readonly folders: { trash: string; kept: string },
    private readonly pool: StorePool,
  ) {}

  list(): SessionCopy[] {
    return listCopies(this.folders.trash)
  }

  /** The latest first. @param name an id, the start of an id, or a title */
  named(name: string): SessionCopy[] {
    return this.list()
      .filter(({ id, title }) => id.startsWith(name) || title === name)
      .sort((a, b) => b.madeAt - a.madeAt)
  }

  /** Takes in a copy of the session, which is read back, and its kept copies. */
  fill(key: SessionKey, deletion: Deletion): Promise<void> {
    return this.pool.run(changeLane(key), 'fillTrash', { ...this.addressOf(key), ...deletion })
  }

  putBack(key: SessionKey, presence: Presence): Promise<void> {
    return this.pool.run(changeLane(key), 'emptyIntoStore', { ...this.addressOf(key), ...presence })
  }

  /** Needs no answer from the agent's store. */
  discard(copy: SessionCopy): Promise<void> {
    return rm(dirname(copy.folder), { recursive: true, force: true })
  }

  private addressOf(key: SessionKey): TrashAddress {
    return { shelf: this.folders.trash, keptShelf: this.folders.kept, key: keyOf(key) }
  }
}
