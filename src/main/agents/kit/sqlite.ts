// For agents that keep their sessions in a SQLite database.
import { closeSync, openSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { makePrivateFolder } from '../../base/files'
import type { StoredSession } from '../history-contract'
import { unlessMissing } from './files'

const BUSY_TIMEOUT_MS = 2000

/** Throws when the file is missing. */
export function openDatabase(file: string, mode: 'read' | 'write'): Database.Database {
  const readonly = mode === 'read'
  return new Database(file, { readonly, fileMustExist: true, timeout: BUSY_TIMEOUT_MS })
}

/** Null when the file is missing, or is empty because the agent has yet to set it up. */
export function openForReading(file: string): Database.Database | null {
  return unlessMissing(() => statSync(file))?.size ? openDatabase(file, 'read') : null
}

/** Runs `read` in one transaction. Null when there is no database. */
export function readDatabase<T>(file: string, read: (database: Database.Database) => T): T | null {
  const database = openForReading(file)
  try {
    return database ? database.transaction(read)(database) : null
  } finally {
    database?.close()
  }
}

/** Opens the target of a copy, which is made owner-only if new, with the source attached as `origin`. */
export function withOrigin(
  fromFile: string,
  toFile: string,
  copy: (database: Database.Database) => void,
): void {
  makePrivateFolder(dirname(toFile))
  closeSync(openSync(toFile, 'a', 0o600))
  const database = openDatabase(toFile, 'write')
  try {
    database.prepare('ATTACH ? AS origin').run(fromFile)
    copy(database)
  } finally {
    database.close()
  }
}

/** Empty when there is no such table. */
export function columnsOf(database: Database.Database, table: string, schema = 'main'): string[] {
  return database
    .prepare<[string, string], string>('SELECT name FROM pragma_table_info(?, ?)')
    .pluck()
    .all(table, schema)
}

/** The columns that a table has in both `main` and `origin`, and whose names are safe in SQL. */
export function sharedColumns(database: Database.Database, table: string): string[] {
  const here = columnsOf(database, table)
  return columnsOf(database, table, 'origin').filter(
    (name) => here.includes(name) && /^\w+$/.test(name),
  )
}

const listings = new Map<string, { stamp: string; sessions: StoredSession[] }>()

/** Listing a large database takes a while, so `list` runs again only after the database changes. */
export function listSessions(
  file: string,
  list: (database: Database.Database) => StoredSession[],
): StoredSession[] {
  const stamp = [file, `${file}-wal`]
    .map((path) => statSync(path, { throwIfNoEntry: false }))
    .map((stats) => `${stats?.size} ${stats?.ctimeMs}`)
    .join()
  const known = listings.get(file)
  if (known?.stamp === stamp) return known.sessions
  const sessions = readDatabase(file, list) ?? []
  listings.set(file, { stamp, sessions })
  return sessions
}
