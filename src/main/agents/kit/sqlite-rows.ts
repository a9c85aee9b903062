// Reads and writes whole rows, whatever columns an agent's version has given them.
import { isDeepStrictEqual } from 'node:util'
import type { Database, Statement } from 'better-sqlite3'

export type Row = Record<string, unknown>

const statements = new WeakMap<Database, Map<string, Statement>>()

/** Compiled once for each connection. */
export function prepared<Result = Row>(
  database: Database,
  sql: string,
): Statement<unknown[], Result> {
  const known = statements.get(database) ?? new Map<string, Statement>()
  const statement = known.get(sql) ?? database.prepare(sql)
  statements.set(database, known.set(sql, statement))
  return statement as Statement<unknown[], Result>
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

export function rowWithId<Result = Row>(
  database: Database,
  table: string,
  id: unknown,
): Result | undefined {
  return prepared<Result>(database, `SELECT * FROM ${quoted(table)} WHERE id = ?`).get(id)
}

export function deleteRow(database: Database, table: string, id: unknown): void {
  prepared(database, `DELETE FROM ${quoted(table)} WHERE id = ?`).run(id)
}

/** The row's columns that this database has too. */
function sharedColumns(database: Database, table: string, row: Row): string[] {
  return prepared(database, `SELECT * FROM ${quoted(table)}`)
    .columns()
    .map(({ name }) => name)
    .filter((name) => name in row)
}

function insert(database: Database, table: string, row: Row, onConflict: string): void {
  const columns = sharedColumns(database, table, row)
  const sql = `INSERT INTO ${quoted(table)} (${columns.map(quoted).join()})
    VALUES (${columns.map(() => '?').join()}) ${onConflict}`
  prepared(database, sql).run(columns.map((name) => row[name]))
}

export function addRowIfNew(database: Database, table: string, row: Row): void {
  insert(database, table, row, 'ON CONFLICT DO NOTHING')
}

/** Adds the row, or updates the columns that differ in the row with its `id`. Triggers run. */
export function putRow(database: Database, table: string, row: Row): void {
  const present = rowWithId(database, table, row.id)
  if (!present) {
    insert(database, table, row, '')
    return
  }
  const changed = Object.keys(present).filter(
    (name) => name in row && !isDeepStrictEqual(present[name], row[name]),
  )
  if (changed.length === 0) return
  const settings = changed.map((name) => `${quoted(name)} = ?`).join()
  prepared(database, `UPDATE ${quoted(table)} SET ${settings} WHERE id = ?`).run(
    ...changed.map((name) => row[name]),
    row.id,
  )
}
