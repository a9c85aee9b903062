// A mark names one session of a compression chain: the session that a resume would have opened.

import type { Database } from 'better-sqlite3'
import type { Step } from '../history-contract'
import { extended, type MarkedMessage, type RowMark, startOf } from '../kit/row-marks'
import { prepared } from '../kit/sqlite-rows'
import { ancestryOf, chainOf } from './family'
import { stepsOf } from './messages'
import { type MessageRow, messagesOf, summariesOf, summaryOf } from './rows'
import { lineageOf } from './store'

const END_ROWS = 500

function lastRowOf(database: Database, mark: RowMark): MessageRow | undefined {
  const query = 'SELECT * FROM messages WHERE session_id = ? AND timestamp = ?'
  const alike = prepared<MessageRow>(database, query)
    .all(mark.session, mark.time)
    .filter((row) => summaryOf(row).digest === mark.last)
  if (alike.length < 2) return alike[0]
  // A compression has repeated the message, time and all.
  const byPlace = 'SELECT id FROM messages WHERE session_id = ? ORDER BY id LIMIT 1 OFFSET ?'
  const place = prepared(database, byPlace).get(mark.session, mark.count - 1)
  return alike.find(({ id }) => id === place?.id)
}

function isForModel(row: MessageRow): boolean {
  return row.active !== 0 && row.role !== 'session_meta'
}

/** Null if the model would get none of these rows. */
function markAfter(start: RowMark, rows: Iterable<MessageRow>): RowMark | null {
  let [mark, end]: [RowMark, RowMark | null] = [start, null]
  for (const row of rows) {
    mark = extended(mark, summaryOf(row))
    if (isForModel(row)) end = mark
  }
  return end
}

export function mark(database: Database, id: string, earlier: RowMark | null): RowMark {
  const tip = lineageOf(database, id).findLast((row) => row.hasMessages)?.id ?? id
  const last = earlier?.session === tip && lastRowOf(database, earlier)
  if (last) {
    // The plus sign keeps SQLite from going through the index of all of the session's messages.
    const query = 'SELECT * FROM messages WHERE id > ? AND +session_id = ? ORDER BY id'
    const later = markAfter(earlier, prepared<MessageRow>(database, query).iterate(last.id, tip))
    if (later || isForModel(last)) return later ?? earlier
  }
  return markAfter(startOf(tip), messagesOf(database, tip)) ?? startOf(tip)
}

export function marked(database: Database, id: string, session: string): MarkedMessage[] {
  const isRelated = [...ancestryOf(database, id), ...chainOf(database, id)].includes(session)
  return isRelated ? summariesOf(database, session) : []
}

function endOf(database: Database, sessionId: string): MessageRow[] {
  const query = `SELECT * FROM messages WHERE session_id = ? ORDER BY timestamp DESC LIMIT ${END_ROWS}`
  return prepared<MessageRow>(database, query).all(sessionId)
}

export function readAfter(database: Database, id: string, mark: RowMark | null): Step[] {
  const chain = chainOf(database, id)
  const last = mark && chain.includes(mark.session) && lastRowOf(database, mark)
  const query = `SELECT * FROM messages WHERE id > ? AND +session_id = ?
    ORDER BY id DESC LIMIT ${END_ROWS}`
  const rows = last ? prepared<MessageRow>(database, query).all(last.id, last.session_id) : []
  for (const member of chain.slice(last ? chain.indexOf(last.session_id) + 1 : 0))
    rows.push(...endOf(database, member))
  const placeOf = (row: MessageRow): number => chain.indexOf(row.session_id)
  const shown = rows
    .filter((row) => row.active !== 0 || row.compacted)
    .sort((one, other) => placeOf(one) - placeOf(other) || one.id - other.id)
  return stepsOf(database, chain, shown.slice(-END_ROWS))
}
