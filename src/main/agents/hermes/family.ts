// Which sessions make up one conversation. Every query here goes through an index.

import type { Database } from 'better-sqlite3'
import { prepared } from '../kit/sqlite-rows'
import { lineageOf } from './store'

export const IS_DELEGATE = `(source IN ('tool', 'subagent') OR CASE WHEN json_valid(model_config)
  THEN model_config ->> '_delegate_from' IS NOT NULL ELSE 0 END)`

/** The session and all that `parent_session_id` leads to, oldest first. */
export function ancestryOf(database: Database, id: string): string[] {
  const select = prepared<{ parent: string | null }>(
    database,
    'SELECT parent_session_id AS parent FROM sessions WHERE id = ?',
  )
  const ancestry: string[] = []
  for (let next: string | null = id; next !== null && !ancestry.includes(next); ) {
    const row = select.get(next)
    if (!row) break
    ancestry.unshift(next)
    next = row.parent
  }
  return ancestry
}

/** The sessions that compressions have made of one conversation, oldest first. */
export function chainOf(database: Database, id: string): string[] {
  const ancestry = ancestryOf(database, id)
  for (const first of ancestry) {
    const chain = lineageOf(database, first).map((row) => row.id)
    if (chain.includes(id)) return chain
  }
  return ancestry.slice(-1)
}

/** The chain and its delegates, parents first. A branch is a conversation of its own. */
export function familyOf(database: Database, id: string): string[] {
  const delegatesOf = prepared<{ id: string }>(
    database,
    `SELECT id FROM sessions WHERE parent_session_id = ? AND ${IS_DELEGATE} ORDER BY started_at, id`,
  )
  const family = new Set(chainOf(database, id))
  for (const member of family) {
    for (const delegate of delegatesOf.all(member)) {
      family.add(delegate.id)
      for (const successor of lineageOf(database, delegate.id)) family.add(successor.id)
    }
  }
  return [...family]
}

/** The family, after the sessions that it branched from, which Hermes shows above it on a resume. */
export function withAncestors(database: Database, id: string): string[] {
  return [...new Set([...ancestryOf(database, id), ...familyOf(database, id)])]
}
