import { chmodSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { messageOf } from '../../../shared/protocol/messages'
import { errorCode } from '../../base/files'
import type { StatePaths } from '../../platform/paths'

export class HostLockedError extends Error {}

/** The kernel drops the lock when its process dies, so a crash or reboot leaves nothing stale. */
function lockDatabase(path: string): Database.Database {
  // A short wait, or two hosts that start together could each make the other give up.
  const database = new Database(path, { timeout: 200 })
  try {
    database.pragma('journal_mode = MEMORY')
    database.exec('BEGIN EXCLUSIVE')
    // Whoever can read the file can lock it.
    chmodSync(path, 0o600)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

function lockFile(path: string): Database.Database {
  try {
    return lockDatabase(path)
  } catch (error) {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error))) throw error
    // The file holds nothing. It is emptied rather than replaced, since a lock belongs to the file.
    truncateSync(path)
    return lockDatabase(path)
  }
}

/** @returns a function that releases the lock, or null if someone else has it */
export function tryLock(path: string): (() => void) | null {
  try {
    const database = lockFile(path)
    return () => database.close()
  } catch (error) {
    if (errorCode(error).startsWith('SQLITE_BUSY')) return null
    throw error
  }
}

export interface HostLock {
  release(): void
  /** Leaves only the lock in the state folder, so that the runtime folder can be removed. */
  releaseRuntimeFile(): void
}

/** Makes this process the state folder's only host. */
export function acquireHostLock(paths: StatePaths): HostLock {
  const runtimeFile = join(paths.runtime, 'host.lock')
  const held = new Map<string, Database.Database>()
  const release = (): void => {
    for (const database of held.values()) database.close()
  }
  // Two files: the state folder may be read-only, and /tmp may be swept.
  for (const path of [paths.lock, runtimeFile]) {
    try {
      held.set(path, lockFile(path))
    } catch (error) {
      // SQLite's module is first loaded here, and the loader names the library that is too old.
      if (errorCode(error) === 'ERR_DLOPEN_FAILED')
        throw new Error(`SQLite does not load on this system: ${messageOf(error)}`)
      if (!errorCode(error).startsWith('SQLITE_BUSY')) continue
      release()
      throw new HostLockedError(`Another Reprise host is using ${paths.home}.`)
    }
  }
  if (held.size === 0) throw new Error(`Cannot lock ${paths.lock}. Check that it can be written.`)
  return { release, releaseRuntimeFile: () => void held.get(runtimeFile)?.close() }
}
