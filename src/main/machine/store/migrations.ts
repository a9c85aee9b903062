import type Database from 'better-sqlite3'

/** Step N takes a database from version N to N + 1. Released steps never change. */
export const MIGRATIONS: string[] = [
  `CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE TABLE panes (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
   CREATE TABLE session_changes (
     pane_id TEXT NOT NULL,
     agent TEXT NOT NULL,
     session_id TEXT NOT NULL,
     store TEXT,
     reason TEXT NOT NULL,
     at INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX session_changes_by_pane ON session_changes (pane_id);`,
  'CREATE TABLE remotes (name TEXT PRIMARY KEY, remote TEXT NOT NULL) STRICT',
  `CREATE TABLE session_notes (
     agent TEXT, store TEXT, id TEXT, note TEXT NOT NULL, PRIMARY KEY (agent, store, id)
   ) STRICT`,
]

export function versionOf(database: Database.Database): number {
  return Number(database.pragma('user_version', { simple: true }))
}

/** All steps or none. `backUp` runs first unless the database is new. */
export function migrate(
  database: Database.Database,
  backUp: (version: number) => void,
  steps = MIGRATIONS,
): void {
  const version = versionOf(database)
  if (version >= steps.length) return
  if (version > 0) backUp(version)
  database.transaction(() => {
    for (const step of steps.slice(version)) database.exec(step)
    database.pragma(`user_version = ${steps.length}`)
  })()
}
