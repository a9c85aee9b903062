import { statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { unlessMissing } from '../files'
import { openDatabase } from '../sqlite'
import type { Member } from './member'

const START_MS = 30_000

export function databaseName({ folder }: Member): string {
  return `${folder}.db`
}

/** A store is the folder of the database, or the file itself where a variable gives it another name. */
export function databaseOf(member: Member, store: string): string {
  const stats = unlessMissing(() => statSync(store))
  const isFile = stats ? stats.isFile() : /^\.(db|sqlite3?)$/.test(extname(store))
  return isFile ? store : join(store, databaseName(member))
}

/**
 * Whoever opens the database first locks it to rebuild its log's index. An OpenCode that starts at
 * that moment dies of "database is locked", so Reprise goes first, and stays while OpenCode starts.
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
