// The rows of a session, as keeping reads them.

import type { Database } from 'better-sqlite3'
import { parseLine } from '../line-reader'
import { prepared, type Row, rowWithId } from '../sqlite-rows'

export interface SessionRow extends Row {
  id: string
  /** After an undo, JSON that names the first message undone. The next prompt deletes from there. */
  revert: string | null
  time_created: number
  time_updated: number
}

/** A message, or a part of one. Ids are made up by OpenCode, and never given out twice. */
export interface DataRow extends Row {
  id: string
  time_created: number
  time_updated: number
  data: string
}

/** Empty if the text is not a JSON object. */
export function fieldsIn(json: string | null | undefined): Record<string, unknown> {
  return parseLine(json ?? '').values[0] ?? {}
}

export function sessionRow(database: Database, id: string): SessionRow | undefined {
  return rowWithId<SessionRow>(database, 'session', id)
}

export function messageRow(database: Database, id: unknown): DataRow | undefined {
  return rowWithId<DataRow>(database, 'message', id ?? null)
}

export function partsOf(database: Database, messageId: string): DataRow[] {
  const query = 'SELECT * FROM part WHERE message_id = ? ORDER BY id'
  return prepared<DataRow>(database, query).all(messageId)
}

/** In order. */
export function messageIdsOf(database: Database, sessionId: string, since = 0): string[] {
  const query = `SELECT id FROM message WHERE session_id = ? AND time_created >= ?
    ORDER BY time_created, id`
  return prepared<{ id: string }>(database, query)
    .all(sessionId, since)
    .map(({ id }) => id)
}

/** The first message that an undo has taken back, while its rows are still there. */
export function firstUndone(database: Database, sessionId: string): DataRow | undefined {
  return messageRow(database, fieldsIn(sessionRow(database, sessionId)?.revert).messageID)
}

export function isBefore(message: DataRow, other: DataRow): boolean {
  const lead = other.time_created - message.time_created
  return lead > 0 || (lead === 0 && message.id < other.id)
}

/** The session and its subagents, parents first. */
export function familyOf(database: Database, id: string): string[] {
  const query = `WITH RECURSIVE family (id) AS (SELECT id FROM session WHERE id = ?
    UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id)
    SELECT id FROM family`
  return prepared<{ id: string }>(database, query)
    .all(id)
    .map((row) => row.id)
}
