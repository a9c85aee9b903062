import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { columnsOf } from '../kit/sqlite'

export function databaseOf(store: string): string {
  return join(store, 'state.db')
}

/** Undone messages are inactive too, but not `compacted`. Older stores have neither column. */
export function isShown(database: Database.Database): string {
  const columns = columnsOf(database, 'messages')
  if (!columns.includes('active')) return '1'
  return columns.includes('compacted') ? '(active IS NOT 0 OR compacted = 1)' : 'active IS NOT 0'
}
