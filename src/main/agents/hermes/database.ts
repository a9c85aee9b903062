import { statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { unlessMissing } from '../kit/files'

export const BUSY_TIMEOUT_MS = 2000

export function databaseOf(store: string): string {
  return join(store, 'state.db')
}

/** Null when there is none. An empty file is a database that Hermes has yet to set up. */
export function openDatabase(file: string): Database.Database | null {
  if (!unlessMissing(() => statSync(file))?.size) return null
  return new Database(file, { readonly: true, timeout: BUSY_TIMEOUT_MS })
}

export function readDatabase<T>(file: string, read: (database: Database.Database) => T): T | null {
  const database = openDatabase(file)
  try {
    return database ? database.transaction(read)(database) : null
  } finally {
    database?.close()
  }
}

export function columnsOf(database: Database.Database, table: string, schema = 'main'): string[] {
  return database
    .prepare<[string, string], string>('SELECT name FROM pragma_table_info(?, ?)')
    .pluck()
    .all(table, schema)
}

/** Undone messages are inactive too, but not `compacted`. Older stores have neither column. */
export function isShown(database: Database.Database): string {
  const columns = columnsOf(database, 'messages')
  if (!columns.includes('active')) return '1'
  return columns.includes('compacted') ? '(active IS NOT 0 OR compacted = 1)' : 'active IS NOT 0'
}
