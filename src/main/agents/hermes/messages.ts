// Reads a conversation's messages, from `state.db` or from a legacy transcript.
import type { Database } from 'better-sqlite3'
import { fieldsOf, jsonText, listOf, stringOf, textOf } from '../common/loose-json'
import type { Entry, Reading, Step, StoredSession } from '../history-contract'
import { isShown, openDatabase, readDatabase } from './database'

const IN_SESSIONS = 'session_id IN (SELECT value FROM json_each(@ids))'
const SUMMARY = /^\[CONTEXT (COMPACTION|SUMMARY)/
const ROWS_AT_A_TIME = 200

/** A column that holds JSON as text. */
function decoded(value: unknown, prefix = ''): unknown {
  if (typeof value !== 'string' || !value.startsWith(prefix)) return value
  try {
    return JSON.parse(value.slice(prefix.length))
  } catch {
    return value
  }
}

export function interpret(message: Record<string, unknown>): Reading | null {
  const { role, timestamp: time } = message
  if (role !== 'user' && role !== 'assistant' && role !== 'tool') return null
  const text = textOf(decoded(message.content, '\0json:'))
  const calls = listOf(decoded(message.tool_calls)).map((call): Entry => {
    const { name, arguments: input } = fieldsOf(call.function ?? call)
    return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(input) }
  })
  const said: Entry[] = text.trim() ? [{ role: SUMMARY.test(text) ? 'note' : role, text }] : []
  return { entries: [...said, ...calls], time }
}

/**
 * Compression writes its summary together with second copies of the messages that it spares.
 * Those either keep their first time, or get the summary's.
 */
function repeatsIn(database: Database, ids: string): Set<number> {
  const summaries = `SELECT timestamp FROM messages WHERE ${IN_SESSIONS} AND content LIKE '[CONTEXT %'`
  const times = database.prepare<object, number>(summaries).pluck().all({ ids })
  if (times.length === 0) return new Set()
  const query = `
    SELECT id FROM (
      SELECT id, timestamp, lag(timestamp) OVER (PARTITION BY role, content, tool_calls ORDER BY id) AS earlier
      FROM messages WHERE ${IN_SESSIONS})
    WHERE earlier = timestamp OR (earlier IS NOT NULL
      AND EXISTS (SELECT 1 FROM json_each(@times) WHERE abs(value - timestamp) < 0.05))`
  const repeats = database.prepare<object, number>(query).pluck()
  return new Set(repeats.all({ ids, times: JSON.stringify(times) }))
}

export function* readMessages(session: StoredSession, from: number): Generator<Step> {
  const database = openDatabase(session.file)
  if (!database) return
  try {
    const ids = JSON.stringify(session.ids)
    const repeats = repeatsIn(database, ids)
    const select = database.prepare<object, Record<string, unknown> & { id: number }>(`
      SELECT id, role, content, tool_calls, timestamp FROM messages WHERE id IN (
        SELECT id FROM messages WHERE ${IN_SESSIONS} AND id >= @from AND ${isShown(database)}
        ORDER BY id LIMIT ${ROWS_AT_A_TIME})
      ORDER BY id`)
    for (let next = from, rows = select.all({ ids, from }); rows.length > 0; ) {
      for (const row of rows) {
        next = row.id + 1
        yield { position: row.id, end: next, ...(repeats.has(row.id) ? null : interpret(row)) }
      }
      rows = select.all({ ids, from: next })
    }
  } finally {
    database.close()
  }
}

export function messagesFingerprint({ file, ids }: StoredSession, position: number): string {
  const summary = readDatabase(file, (database) =>
    database
      .prepare(`SELECT count(*), total(id), total(timestamp) FROM messages
        WHERE ${IN_SESSIONS} AND id < @position AND ${isShown(database)}`)
      .raw()
      .get({ ids: JSON.stringify(ids), position }),
  )
  return JSON.stringify(summary)
}
