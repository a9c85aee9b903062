// For agents that keep their sessions in a SQLite database.
import { closeSync, fsyncSync, openSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { syncFile, syncFolder } from '../../base/files'
import type { StoredSession } from '../history-contract'
import { unlessMissing } from './files'

const BUSY_TIMEOUT_MS = 2000

let connections: Database.Database[] = []
const descriptorsToClose: number[] = []

/** Closing any descriptor of a file drops all of this process's POSIX locks on it, SQLite's too. */
function closeDescriptorsIfSafe(): void {
  connections = connections.filter(({ open }) => open)
  if (connections.length > 0) return
  for (const descriptor of descriptorsToClose.splice(0)) closeSync(descriptor)
}

/** Throws when the file is missing. */
export function openDatabase(file: string, mode: 'read' | 'write'): Database.Database {
  closeDescriptorsIfSafe()
  const readonly = mode === 'read'
  const database = new Database(file, { readonly, fileMustExist: true, timeout: BUSY_TIMEOUT_MS })
  connections.push(database)
  return database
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

/**
 * Has the disk hold the database, its write-ahead log and their names. It takes no lock, and moves
 * nothing out of the log, so the agent never waits for it.
 */
export function syncDatabase(file: string): void {
  // The log comes first, since a checkpoint may move its pages into the database meanwhile.
  unlessMissing(() => syncFile(`${file}-wal`))
  const descriptor = unlessMissing(() => openSync(file, 'r+'))
  if (descriptor === null) return
  descriptorsToClose.push(descriptor)
  try {
    fsyncSync(descriptor)
  } finally {
    closeDescriptorsIfSafe()
  }
  syncFolder(dirname(file))
  syncFolder(dirname(dirname(file)))
}

/** Empty when there is no such table. */
export function columnsOf(database: Database.Database, table: string): string[] {
  return database
    .prepare<[string], string>('SELECT name FROM pragma_table_info(?)')
    .pluck()
    .all(table)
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
