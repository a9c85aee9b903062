import { statSync } from 'node:fs'
import { extname, join } from 'node:path'
import Database from 'better-sqlite3'
import { unlessMissing } from '../kit/files'

export const DATABASE_NAME = 'opencode.db'
const BUSY_TIMEOUT_MS = 2000
const START_MS = 30_000

/** A store is the folder of `opencode.db`, or the file itself where `OPENCODE_DB` gives it another name. */
export function databaseOf(store: string): string {
  const stats = unlessMissing(() => statSync(store))
  const isFile = stats ? stats.isFile() : /^\.(db|sqlite3?)$/.test(extname(store))
  return isFile ? store : join(store, DATABASE_NAME)
}

export function openDatabase(file: string, mode: 'read' | 'write'): Database.Database {
  const readonly = mode === 'read'
  return new Database(file, { readonly, fileMustExist: true, timeout: BUSY_TIMEOUT_MS })
}

/** Null when there is none. An empty file is a database that OpenCode has yet to set up. */
export function readDatabase<T>(file: string, read: (database: Database.Database) => T): T | null {
  if (!unlessMissing(() => statSync(file))?.size) return null
  const database = openDatabase(file, 'read')
  try {
    return database.transaction(read)(database)
  } finally {
    database.close()
  }
}

/**
 * Whoever opens the database first locks it to rebuild its log's index. An OpenCode that starts at
 * that moment dies of "database is locked", so Reprise goes first, and stays while one starts.
 */
export function holdOpenForStart(file: string): void {
  try {
    const database = openDatabase(file, 'read')
    setTimeout(() => database.close(), START_MS).unref()
    database.pragma('schema_version')
  } catch {
    // There is none yet, or OpenCode will say what is wrong with it.
  }
}
