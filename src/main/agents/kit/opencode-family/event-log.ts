// OpenCode logs each change to a session in `event`, in the transaction that makes the change.
// Older versions log nothing, and copies made by Reprise 0.1.0 lack the log.

import type { Database } from 'better-sqlite3'
import { stringOf } from '../loose-json'
import { columnsOf } from '../sqlite'
import type { Pair, Transfer } from '../sqlite-keeping'
import { addRowIfNew, prepared, putRow, rowWithId } from '../sqlite-rows'

interface LoggedEvent {
  id: string
  seq: number
}

function hasTable(database: Database, table: string): boolean {
  return columnsOf(database, table).length > 0
}

export function lastEvent(database: Database, sessionId: string): LoggedEvent | undefined {
  if (!hasTable(database, 'event')) return undefined
  const query = 'SELECT id, seq FROM event WHERE aggregate_id = ? ORDER BY seq DESC LIMIT 1'
  return prepared<LoggedEvent>(database, query).get(sessionId)
}

/** Whether the store's log goes on from the copy's. Null if neither has a log. */
export function continuesLog({ store, copy }: Pair, sessionId: string): boolean | null {
  const [stored, kept] = [lastEvent(store, sessionId), lastEvent(copy, sessionId)]
  if (!stored && !kept) return null
  return Boolean(stored && kept && rowWithId(store, 'event', kept.id))
}

function idsIn(database: Database, query: string, ...parameters: unknown[]): string[] {
  if (!hasTable(database, 'event')) return []
  return prepared(database, query)
    .all(...parameters)
    .flatMap(({ id }) => stringOf(id) ?? [])
}

/** The messages that have changed since an event, or whose parts have. */
export function messagesChangedAfter(database: Database, sessionId: string, seq: number): string[] {
  const query = `SELECT DISTINCT
      coalesce(data ->> '$.part.messageID', data ->> 'messageID', data ->> '$.info.id') AS id
    FROM event WHERE aggregate_id = ? AND seq > ? AND +type GLOB 'message.*' AND json_valid(data)`
  return idsIn(database, query, sessionId, seq)
}

/** The messages and parts that OpenCode itself has deleted. */
export function removedIds(database: Database, sessionId: string): Set<string> {
  const query = `SELECT coalesce(data ->> 'partID', data ->> 'messageID') AS id FROM event
    WHERE aggregate_id = ? AND type GLOB 'message.*removed*' AND json_valid(data)`
  return new Set(idsIn(database, query, sessionId))
}

/** The counter must match the log: OpenCode can write nothing if the next number is taken. */
export function copyLog({ from, to }: Transfer, sessionId: string): void {
  if (!hasTable(from, 'event_sequence') || !hasTable(to, 'event_sequence')) return
  if (lastEvent(from, sessionId) && hasTable(to, 'event')) {
    const isContinued = continuesLog({ store: from, copy: to }, sessionId)
    const after = isContinued ? lastEvent(to, sessionId)?.seq : -1
    const rest = 'FROM event WHERE aggregate_id = ? AND seq > ?'
    prepared(to, `DELETE ${rest}`).run(sessionId, after)
    for (const row of prepared(from, `SELECT * ${rest} ORDER BY seq`).iterate(sessionId, after))
      putRow(to, 'event', row)
  }
  const counter = 'FROM event_sequence WHERE aggregate_id = ?'
  const row = prepared(from, `SELECT * ${counter}`).get(sessionId)
  if (!row) return
  addRowIfNew(to, 'event_sequence', row)
  const seq = Math.max(Number(row.seq), lastEvent(to, sessionId)?.seq ?? 0)
  prepared(to, 'UPDATE event_sequence SET seq = ? WHERE aggregate_id = ?').run(seq, sessionId)
}
