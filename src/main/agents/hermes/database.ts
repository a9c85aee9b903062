import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { columnsOf } from '../kit/sqlite'

export function databaseOf(store: string): string {
  return join(store, 'state.db')
}

/** Null if the store does not say. */
export function schemaVersionOf(database: Database.Database): number | null {
  if (!columnsOf(database, 'schema_version').includes('version')) return null
  return (
    database.prepare<[], number>('SELECT max(version) FROM schema_version').pluck().get() ?? null
  )
}

/** Undone messages are inactive too, but not `compacted`. Older stores have neither column. */
export function isShown(database: Database.Database): string {
  const columns = columnsOf(database, 'messages')
  if (!columns.includes('active')) return '1'
  return columns.includes('compacted') ? '(active IS NOT 0 OR compacted = 1)' : 'active IS NOT 0'
}
