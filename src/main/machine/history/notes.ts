// What Reprise itself knows of a session: the user's title, pin and deletion, and its last launch.

import { isDeepStrictEqual } from 'node:util'
import {
  idsOf,
  keyOf,
  type SessionKey,
  type SessionSummary,
} from '../../../shared/protocol/history'
import type { PaneRecord, SessionNote } from '../store/records'
import { keyOfRecord, keyText } from '../store/session-keys'
import type { Durability } from '../store/store'

/** The part that the list needs. */
export type ShownNote = Omit<SessionNote, 'ran'> & { cwd: string | null }

export class SessionNotes {
  /** Rises with every change. */
  revision = 0
  private readonly notes: Map<string, SessionNote>

  /** @param save throws if the user must hear that the note was not stored */
  constructor(
    stored: SessionNote[],
    private readonly save: (note: SessionNote, durability: Durability) => void,
  ) {
    this.notes = new Map(stored.map((note) => [keyText(note), note]))
  }

  get all(): SessionNote[] {
    return [...this.notes.values()]
  }

  get shown(): ShownNote[] {
    return this.all.map(({ ran, ...note }) => ({ ...note, cwd: ran?.launch.cwd ?? null }))
  }

  /** Those for each id that the conversation has had, oldest first. */
  about(session: SessionSummary): SessionNote[] {
    return idsOf(session).flatMap((id) => this.notes.get(keyText({ ...keyOf(session), id })) ?? [])
  }

  change(key: SessionKey, patch: Partial<SessionNote>, durability: Durability = 'synced'): void {
    const blank = { ...keyOf(key), renamed: null, pinned: false, deletedAt: null, ran: null }
    const before = this.notes.get(keyText(key)) ?? blank
    const note = { ...before, ...patch }
    if (isDeepStrictEqual(before, note)) return
    this.save(note, durability)
    this.notes.set(keyText(key), note)
    this.revision++
  }

  /** So that the session can be started the same way once its pane has moved on. */
  rememberLaunch(record: PaneRecord): void {
    const { launch, session } = record
    const key = keyOfRecord(record)
    if (!key || !launch || !session) return
    this.change(
      key,
      { ran: { launch, bypassesPermissions: session.bypassesPermissions } },
      'written',
    )
  }
}
