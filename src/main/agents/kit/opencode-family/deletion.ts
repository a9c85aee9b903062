// OpenCode never prunes sessions, and keeps no record of one that was deleted. A session that has
// gone was deleted if the database, as it stands, can be shown to have held it once.

import { statSync } from 'node:fs'
import type { Database } from 'better-sqlite3'
import type { LocatedSession } from '../../history-contract'
import { readBoth } from '../sqlite-keeping'
import { databaseOf } from './database'
import type { Member } from './member'
import { sessionRow } from './rows'

const MAX_SEARCHED_BYTES = 128 * 1024 * 1024

/** A lost log cannot take a session and spare what was written after the session began. */
function hasWriteBetween(database: Database, after: number, until: number): boolean {
  const query = 'SELECT 1 FROM message WHERE time_created > ? AND time_created <= ?'
  return database.prepare(query).get(after, until) !== undefined
}

/** Deleted rows stay in a database's free space for a while. Rows of a lost log were never there. */
function hasRemains(database: Database, id: string): boolean {
  const size = 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size'
  const bytes = Number(database.prepare(size).pluck().get())
  return bytes <= MAX_SEARCHED_BYTES && database.serialize().includes(id)
}

export function wasDeleted(
  member: Member,
  { store, id }: LocatedSession,
  { store: copyStore, madeAt }: { store: string; madeAt: number },
): boolean {
  const file = databaseOf(member, store)
  const bornAt = statSync(file, { throwIfNoEntry: false })?.birthtimeMs
  if (!bornAt || bornAt > madeAt) return false
  const wasHeld = readBoth(file, databaseOf(member, copyStore), (pair) => {
    const beganAt = sessionRow(pair.copy, id)?.time_created
    // A session whose row remains has lost its messages, which no command of OpenCode's does.
    if (beganAt === undefined || sessionRow(pair.store, id)) return false
    return hasWriteBetween(pair.store, beganAt, madeAt) || hasRemains(pair.store, id)
  })
  return wasHeld === true
}
