// The `session_changes` table: which sessions each pane has had.
import type Database from 'better-sqlite3'
import type { PaneId, SessionChange } from '../../../shared/protocol/pane'

/** A pane keeps this many changes of session. The oldest go first. */
export const CHANGES_PER_PANE = 1000

export function sessionChangesOf(database: Database.Database, paneId: PaneId): SessionChange[] {
  const columns = 'pane_id AS paneId, agent, session_id AS sessionId, store, reason, at'
  const query = `SELECT ${columns} FROM session_changes WHERE pane_id = ? ORDER BY rowid`
  return database.prepare<[string], SessionChange>(query).all(paneId)
}

function dropOldest(database: Database.Database, paneIds: Iterable<PaneId>): void {
  for (const paneId of paneIds) {
    const query = `DELETE FROM session_changes WHERE rowid IN (
      SELECT rowid FROM session_changes WHERE pane_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`
    database.prepare(query).run(paneId, CHANGES_PER_PANE)
  }
}

export function addSessionChanges(database: Database.Database, changes: SessionChange[]): void {
  const insert = database.prepare(
    'INSERT INTO session_changes VALUES (@paneId, @agent, @sessionId, @store, @reason, @at)',
  )
  for (const change of changes) insert.run(change)
  dropOldest(database, new Set(changes.map(({ paneId }) => paneId)))
}

/** Drops the rows of panes that are no longer stored, and every pane's rows past the limit. */
export function pruneSessionChanges(database: Database.Database): void {
  database.exec('DELETE FROM session_changes WHERE pane_id NOT IN (SELECT id FROM panes)')
  const overLimit = 'SELECT pane_id FROM session_changes GROUP BY pane_id HAVING count(*) > ?'
  dropOldest(database, database.prepare<[number], PaneId>(overLimit).pluck().all(CHANGES_PER_PANE))
}
