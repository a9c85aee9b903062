// Groups the rows of `state.db` into conversations: a compression chain is one conversation, and a
// delegate is its child.

import type { Database } from 'better-sqlite3'
import type { StoredSession } from '../history-contract'
import { stringOf } from '../kit/loose-json'
import { columnsOf } from '../kit/sqlite'
import { IS_DELEGATE } from './family'
import { lineageOf, SESSION_ID } from './store'

interface Row {
  id: string
  parent: string | null
  title: unknown
  cwd: unknown
  source: unknown
  /** Changes with an undo, which adds no message. */
  edits: string
  isChild: 0 | 1
}

interface Totals {
  id: string
  count: number
  lastId: number
  lastAt: unknown
}

function readRows(database: Database): Row[] {
  const columns = columnsOf(database, 'sessions')
  const orNull = (name: string): string => (columns.includes(name) ? name : 'NULL')
  const query = `
    SELECT id, parent_session_id AS parent, title, source, ${orNull('cwd')} AS cwd,
      json_array(message_count, ${orNull('rewind_count')}) AS edits,
      ${IS_DELEGATE} AS isChild
    FROM sessions ORDER BY started_at, id`
  return database.prepare<[], Row>(query).all()
}

/** Hermes's index answers this without reading the messages themselves. */
function readTotals(database: Database): Map<string, Totals> {
  const query = `
    SELECT session_id AS id, count(*) AS count, max(id) AS lastId, timestamp AS lastAt
    FROM messages GROUP BY session_id`
  const totals = database.prepare<[], Totals>(query).all()
  return new Map(totals.map((total) => [total.id, total]))
}

function chainsOf(database: Database, rows: Row[]): Row[][] {
  const byId = new Map(rows.map((row) => [row.id, row]))
  const parents = new Set(rows.map(({ parent }) => parent))
  const chains = rows.map((row) => {
    const lineage = parents.has(row.id) ? lineageOf(database, row.id) : []
    return [row, ...lineage.slice(1).flatMap(({ id }) => byId.get(id) ?? [])]
  })
  const successors = new Set(chains.flatMap((chain) => chain.slice(1)))
  return chains.filter(([first]) => first && !successors.has(first))
}

export function listConversations(database: Database, file: string): StoredSession[] {
  const totals = readTotals(database)
  return chainsOf(database, readRows(database)).flatMap((whole): StoredSession | [] => {
    // A row with no messages is no tip: Hermes would open it as an empty chat.
    const chain = whole.slice(0, whole.findLastIndex(({ id }) => totals.has(id)) + 1)
    const [first, ...later] = chain
    const last = totals.get(chain.at(-1)?.id ?? '')
    if (!first || !last) return []
    const latest = (field: 'title' | 'cwd'): string | undefined =>
      whole.map((row) => stringOf(row[field])).findLast(Boolean)
    const own = chain.flatMap(({ id }) => totals.get(id) ?? [])
    return {
      ids: [first.id, ...later.map(({ id }) => id)],
      file,
      stamp: JSON.stringify([own.map(Object.values), chain.map(({ edits }) => edits)]),
      extent: Math.max(...own.map(({ lastId }) => lastId)) + 1,
      changedAt: Number(last.lastAt) * 1000 || 0,
      facts: {
        name: latest('title'),
        cwd: latest('cwd'),
        parentId: (first.isChild && first.parent) || undefined,
        // The gateway gives a scheduled run the same kind of id as a chat.
        unresumable:
          SESSION_ID.test(last.id) && first.source !== 'cron'
            ? undefined
            : 'It is a background or scheduled run, not a chat that Reprise can open.',
      },
    }
  })
}
