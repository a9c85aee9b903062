import type Database from 'better-sqlite3'

const prepared = new WeakMap<Database.Database, Map<string, Database.Statement>>()

/** Compiles each statement once for a connection. Commits run on the thread that carries keys. */
export function statementOf(database: Database.Database, sql: string): Database.Statement {
  const known = prepared.get(database) ?? new Map<string, Database.Statement>()
  const statement = known.get(sql) ?? database.prepare(sql)
  prepared.set(database, known.set(sql, statement))
  return statement
}
