// Reads a conversation's messages, from `state.db` or from a legacy transcript.

import type { Database } from 'better-sqlite3'
import type {
  Entry,
  LocatedSession,
  Reading,
  Step,
  StoredSession,
  TimedPrompt,
} from '../history-contract'
import { fieldsOf, jsonText, listOf, stringOf, textOf } from '../kit/loose-json'
import { openForReading, readDatabase } from '../kit/sqlite'
import { databaseOf, isShown } from './database'
import { NOT_TYPED } from './events'
import { chainOf } from './family'
import type { MessageRow } from './rows'

const IN_SESSIONS = 'session_id IN (SELECT value FROM json_each(@ids))'
export const SUMMARY = /^\[(CONTEXT COMPACTION|CONTEXT SUMMARY|PRIOR CONTEXT)/
/** Begins what Reprise itself tells the model, which Hermes stores as a message of the user's. */
export const NOTE_PREFIX = '[Note from Reprise: '
const SAME_WRITE_SECONDS = 2
const ROWS_AT_A_TIME = 200
const RECENT_PROMPTS = 8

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
  if (role === 'session_meta') return {}
  if (role !== 'user' && role !== 'assistant' && role !== 'tool') return null
  const text = textOf(decoded(message.content, '\0json:'))
  const calls = listOf(decoded(message.tool_calls)).map((call): Entry => {
    const { name, arguments: input } = fieldsOf(call.function ?? call)
    return { role: 'tool', tool: stringOf(name) ?? 'tool', text: jsonText(input) }
  })
  const isNote = SUMMARY.test(text) || (text.startsWith(NOTE_PREFIX) && text.endsWith(']'))
  const said: Entry[] = text.trim() ? [{ role: isNote ? 'note' : role, text }] : []
  return { entries: [...said, ...calls], time }
}

interface Written {
  id: number
  role: string
  time: number
  /** The time of an earlier message with the same content. */
  twinTime: number | null
}

/**
 * Compression writes second copies of the messages that it spares, on both sides of its summary.
 * A copy keeps its original's time, or gets about the summary's time. Tool results may have been shortened.
 */
function repeatsIn(database: Database, ids: string): Set<number> {
  const isSummary = "(content LIKE '[CONTEXT %' OR content LIKE '[PRIOR CONTEXT %')"
  const summaries = database
    .prepare<object, number>(`SELECT id FROM messages WHERE ${IN_SESSIONS} AND ${isSummary}`)
    .pluck()
    .all({ ids })
  const repeats = new Set<number>()
  if (summaries.length === 0) return repeats
  const query = `
    SELECT id, role, timestamp AS time,
      lag(timestamp) OVER (PARTITION BY role, content, tool_calls ORDER BY id) AS twinTime
    FROM messages WHERE ${IN_SESSIONS} ORDER BY id`
  const rows = database.prepare<object, Written>(query).all({ ids })
  for (const [at, summary] of rows.entries()) {
    if (!summaries.includes(summary.id)) continue
    for (const side of [rows.slice(0, at).reverse(), rows.slice(at + 1)]) {
      for (const { id, role, time, twinTime } of side) {
        const isAlongside = Math.abs(time - summary.time) < SAME_WRITE_SECONDS
        if (twinTime === time || (twinTime !== null && isAlongside)) repeats.add(id)
        else if (role !== 'tool') break
      }
    }
  }
  return repeats
}

export function* readMessages(session: StoredSession, from: number): Generator<Step> {
  const database = openForReading(session.file)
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

/**
 * @param rows whole rows of these sessions, in order
 * @param hasSummary whether there may be a compression among them, which repeats messages
 */
export function stepsOf(
  database: Database,
  ids: string[],
  rows: MessageRow[],
  hasSummary: boolean = rows.some(({ content }) => SUMMARY.test(String(content))),
): Step[] {
  const repeats = hasSummary ? repeatsIn(database, JSON.stringify(ids)) : new Set()
  return rows.map((row) => ({
    position: row.id,
    end: row.id + 1,
    ...(repeats.has(row.id) ? null : interpret(row)),
  }))
}

export function recentPrompts({ store, id }: LocatedSession): TimedPrompt[] {
  const read = (database: Database): Step[] => {
    const query = `SELECT * FROM messages WHERE session_id = ? AND role = 'user'
      AND ${isShown(database)} ORDER BY timestamp DESC LIMIT ${RECENT_PROMPTS}`
    const rows = database.prepare<[string], MessageRow>(query).all(id).reverse()
    const chain = chainOf(database, id)
    const wasCompressed = chain.length > 1 || rows.some((row) => row.compacted)
    return stepsOf(database, chain, rows, wasCompressed)
  }
  return (readDatabase(databaseOf(store), read) ?? []).flatMap(({ entries = [], time }) =>
    entries
      .filter(({ role, text }) => role === 'user' && !NOT_TYPED.test(text))
      .map(({ text }) => ({ text, at: Math.floor(Number(time) * 1000) })),
  )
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
