// The rows of `sessions` and `messages`, as keeping reads them.

import type { Database } from 'better-sqlite3'
import { digestOf } from '../kit/row-marks'
import { prepared, type Row, rowWithId } from '../kit/sqlite-rows'

export interface SessionRow extends Row {
  id: string
  parent_session_id: string | null
  /** Grows with each message. An undo leaves it as it is, and a compression sets it anew. */
  message_count: number
  rewind_count?: number
}

export interface MessageRow extends Row {
  id: number
  session_id: string
  timestamp: number
}

/** Undone and compressed messages stay in the table, and a resume leaves them out. */
type MessageState = 'live' | 'undone' | 'compressed'

export interface MessageSummary {
  id: number
  time: number
  digest: string
  state: MessageState
}

export function sessionRow(database: Database, id: string): SessionRow | undefined {
  return rowWithId<SessionRow>(database, 'sessions', id)
}

export function messageRow(database: Database, id: number): MessageRow | undefined {
  return rowWithId<MessageRow>(database, 'messages', id)
}

/** The digest covers only what Hermes never changes in place. */
export function summaryOf(row: MessageRow): MessageSummary {
  const { id, timestamp: time, role, content, tool_calls, tool_call_id } = row
  const inactive = row.compacted ? 'compressed' : 'undone'
  const digest = digestOf([time, role, content, tool_calls, tool_call_id])
  return { id, time, digest, state: row.active === 0 ? inactive : 'live' }
}

/** In order. The inner query spares SQLite from sorting the messages' text. */
export function messagesOf(database: Database, sessionId: string): IterableIterator<MessageRow> {
  const query = `SELECT * FROM messages
    WHERE id IN (SELECT id FROM messages WHERE session_id = ?) ORDER BY id`
  return prepared<MessageRow>(database, query).iterate(sessionId)
}

export function summariesOf(database: Database, sessionId: string): MessageSummary[] {
  return Array.from(messagesOf(database, sessionId), summaryOf)
}

/** The highest id that a message has ever had. It falls only when the log is rolled back. */
export function highestIdGiven(database: Database): number {
  const query = "SELECT seq FROM sqlite_sequence WHERE name = 'messages'"
  return prepared<{ seq: number }>(database, query).get()?.seq ?? 0
}
