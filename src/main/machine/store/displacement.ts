// A database that was deleted or replaced under a running host. SQLite goes on writing to the files
// that it has open, and no start would ever read those.
import { existsSync, rmSync, statSync } from 'node:fs'
import type Database from 'better-sqlite3'
import type { StatePaths } from '../../platform/paths'
import { copyDatabase } from './backups'
import { requireStateVolume } from './state-volume'

export class DisplacedError extends Error {
  constructor({ database }: StatePaths) {
    super(`${database} was deleted or replaced while Reprise had it open`)
  }
}

/** The inodes of the database and its log. Null for a file that is not there. */
export type FileIds = { database: bigint | null; log: bigint | null }

function inodeOf(file: string): bigint | null {
  try {
    return statSync(file, { bigint: true }).ino
  } catch {
    return null
  }
}

export function fileIdsOf({ database }: StatePaths): FileIds {
  return { database: inodeOf(database), log: inodeOf(`${database}-wal`) }
}

/**
 * For a new connection after a failed write. Staged changes make sense only on top of this host's own.
 * @param revision the last commit that succeeded. The one that failed may be there too.
 */
export function requireOwn(database: Database.Database, revision: number, paths: StatePaths): void {
  const hasMeta = database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'meta'").get()
  const stored =
    hasMeta && database.prepare("SELECT value FROM meta WHERE key = 'revision'").pluck().get()
  if (![revision, revision + 1].includes(Number(stored ?? 0))) throw new DisplacedError(paths)
}

/**
 * Gives an open database a name again, without overwriting another.
 * @returns what became of it, for the user
 */
export function rescue(database: Database.Database, paths: StatePaths): string {
  requireStateVolume(paths)
  const file = paths.database
  if (existsSync(file)) {
    const beside = `${file}.displaced-${new Date().toISOString().replace(/\W/g, '')}`
    copyDatabase(database, beside)
    return `${file} was replaced while Reprise ran, and the next start reads that one. The panes that were open are in ${beside}.`
  }
  for (const ending of ['-wal', '-shm']) rmSync(file + ending, { force: true })
  copyDatabase(database, file)
  return `${file} was deleted while Reprise ran. It has been written again, with every pane; whatever else was deleted has not.`
}
