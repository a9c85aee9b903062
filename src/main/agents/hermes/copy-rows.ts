// Copies a conversation from one `state.db` to another: to keep it, or to put it back.

import type Database from 'better-sqlite3'
import { columnsOf, readDatabase, sharedColumns, withOrigin } from '../kit/sqlite'
import { familyOf } from './conversations'

const TABLES = ['schema_version', 'sessions', 'messages']

/** Hermes adds its indexes and other tables when it next opens the database. */
function createMissingTables(database: Database.Database): void {
  const definitionOf = database
    .prepare<[string], string>(
      "SELECT sql FROM origin.sqlite_schema WHERE type = 'table' AND name = ?",
    )
    .pluck()
  for (const table of TABLES) {
    const definition = columnsOf(database, table).length === 0 && definitionOf.get(table)
    if (!definition) continue
    database.prepare(definition).run()
    if (table === 'schema_version')
      database.exec('INSERT INTO main.schema_version SELECT * FROM origin.schema_version')
  }
}

function copySession(database: Database.Database, id: string): void {
  const columns = sharedColumns(database, 'sessions')
  const values = columns.map((name) => {
    // Titles are unique, and another session may have taken this title.
    if (name === 'title')
      return 'iif(title IN (SELECT title FROM main.sessions WHERE id != @id), NULL, title)'
    const hasParent = 'parent_session_id IN (SELECT id FROM main.sessions)'
    return name === 'parent_session_id' ? `iif(${hasParent}, ${name}, NULL)` : `"${name}"`
  })
  const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join()
  const updates = columns
    .filter((name) => name !== 'id')
    .map((name) => `"${name}" = excluded."${name}"`)
  // Messages get new ids, in the same order, since a store that was reset has reused the old ones.
  const fields = quoted(sharedColumns(database, 'messages').filter((name) => name !== 'id'))
  const statements = [
    `INSERT INTO main.sessions (${quoted(columns)}) SELECT ${values.join()} FROM origin.sessions
       WHERE id = @id ON CONFLICT (id) DO UPDATE SET ${updates.join()}`,
    'DELETE FROM main.messages WHERE session_id = @id',
    `INSERT INTO main.messages (${fields}) SELECT ${fields} FROM origin.messages
       WHERE session_id = @id ORDER BY id`,
  ]
  for (const statement of statements) database.prepare(statement).run({ id })
}

export function copyRows(id: string, fromFile: string, toFile: string): void {
  const family = readDatabase(fromFile, (database) => familyOf(database, id)) ?? []
  if (family.length === 0) return
  withOrigin(fromFile, toFile, (database) => {
    // Deferred, so that the origin is only read: a running Hermes must never wait for a copy.
    database.transaction(() => {
      createMissingTables(database)
      for (const member of family) copySession(database, member)
    })()
  })
}
