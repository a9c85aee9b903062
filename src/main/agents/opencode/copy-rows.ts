// Copies a session and its subagents from one database to another: to keep them, or to put them back.

import type { Database } from 'better-sqlite3'
import { columnsOf, readDatabase, sharedColumns, withOrigin } from '../kit/sqlite'

const FAMILY = `WITH RECURSIVE family (id) AS (SELECT id FROM session WHERE id = ?
  UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id)
  SELECT id FROM family`
const IN_FAMILY = 'IN (SELECT value FROM json_each(@ids))'
/** Accounts, credentials and the secrets of shared sessions are never copied. */
const BY_SESSION_ID = [
  'message',
  'part',
  'todo',
  'session_message',
  'session_input',
  'session_context_epoch',
]
const MIGRATION_TABLES = ['migration', 'data_migration', '__drizzle_migrations']

/** All of the schema, with the record of its migrations, so that OpenCode can open the new file. */
function createSchema(database: Database): void {
  const definitions = database
    .prepare<[], string>(`SELECT sql FROM origin.sqlite_schema
      WHERE type IN ('table', 'index') AND name NOT GLOB 'sqlite_*' ORDER BY type = 'index'`)
    .pluck()
  for (const definition of definitions.all()) database.prepare(definition).run()
  for (const table of MIGRATION_TABLES) {
    if (columnsOf(database, table, 'origin').length > 0)
      database.exec(`INSERT INTO main.${table} SELECT * FROM origin.${table}`)
  }
}

function copyFamily(database: Database, ids: string): void {
  const copy = (table: string, where: string, existing: 'replace' | 'keep'): void => {
    const columns = sharedColumns(database, table)
      .map((name) => `"${name}"`)
      .join()
    if (!columns) return
    if (existing === 'replace')
      database.prepare(`DELETE FROM main.${table} WHERE ${where}`).run({ ids })
    database
      .prepare(`INSERT INTO main.${table} (${columns}) SELECT ${columns} FROM origin.${table}
        WHERE ${where} ${existing === 'keep' ? 'ON CONFLICT DO NOTHING' : ''}`)
      .run({ ids })
  }
  copy('project', `id IN (SELECT project_id FROM origin.session WHERE id ${IN_FAMILY})`, 'keep')
  copy('event_sequence', `aggregate_id ${IN_FAMILY}`, 'keep')
  copy('session', `id ${IN_FAMILY}`, 'replace')
  for (const table of BY_SESSION_ID) copy(table, `session_id ${IN_FAMILY}`, 'replace')
}

export function copyRows(id: string, fromFile: string, toFile: string): void {
  const family = readDatabase(fromFile, (database) => database.prepare(FAMILY).pluck().all(id))
  if (!family?.length) return
  withOrigin(fromFile, toFile, (database) => {
    // Replacing a session's row would otherwise delete rows that are not copied.
    database.pragma('foreign_keys = OFF')
    // Deferred, so that the origin is only read: a running OpenCode must never wait for a copy.
    database.transaction(() => {
      if (columnsOf(database, 'session').length === 0) createSchema(database)
      copyFamily(database, JSON.stringify(family))
    })()
  })
}
