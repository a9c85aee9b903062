// What Reprise itself knows of a session: the user's title, pin and deletion, and its last launch.

import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import type { SessionNote } from '../store/records'
import { literalKey } from '../store/session-keys'
import type { Durability } from '../store/store'
import type { ShownNote } from './index/listing'

/** Notes go by the store's path as it is written. `History` matches other paths to the same store. */
export class SessionNotes {
  /** Rises with every change. */
  revision = 0
  private readonly notes: Map<string, SessionNote>

  /** @param save throws if the user must hear that the note was not stored */
  constructor(
    stored: SessionNote[],
    private readonly save: (note: SessionNote, durability: Durability) => void,
  ) {
    this.notes = new Map(stored.map((note) => [literalKey(note), note]))
  }

  get all(): SessionNote[] {
    return [...this.notes.values()]
  }

  get shown(): ShownNote[] {
    return this.all.map(({ ran, ...note }) => ({ ...note, cwd: ran?.launch.cwd ?? null }))
  }

  get(key: SessionKey): SessionNote | undefined {
    return this.notes.get(literalKey(key))
  }

  change(key: SessionKey, patch: Partial<SessionNote>, durability: Durability = 'synced'): void {
    const blank = { ...keyOf(key), renamed: null, pinned: false, deletedAt: null, ran: null }
    const before = this.notes.get(literalKey(key)) ?? blank
    const note = { ...before, ...patch }
    if (JSON.stringify(before) === JSON.stringify(note)) return
    this.save(note, durability)
    this.notes.set(literalKey(key), note)
    this.revision++
  }
}
