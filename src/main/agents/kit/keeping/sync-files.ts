// Has the disk hold an agent's files, which the agent itself does not sync.
import { closeSync, fsyncSync, openSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { errorCode, syncFolder } from '../../../base/files'
import { unlessMissing } from '../files'

/** Past this many, the process forgets what it has synced, and syncs each file once more. */
const MAX_REMEMBERED = 200_000
/** File times are coarse, so a path that changed this recently can change again unseen. */
const SETTLED_MS = 20

const synced = new Map<string, string>()

/** Opens for reading where the system allows, since some of an agent's files are read-only. */
function syncAgentFile(file: string): void {
  const descriptor = openSync(file, process.platform === 'win32' ? 'r+' : 'r')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** The folder above a store can be one that the user may only pass through. */
function syncIfListable(folder: string): void {
  try {
    syncFolder(folder)
  } catch (error) {
    if (errorCode(error) !== 'EACCES') throw error
  }
}

/** @returns whether the path had changed since this process last synced it */
function syncIfChanged(path: string, sync: (path: string) => void): boolean {
  const stats = statSync(path, { throwIfNoEntry: false })
  const stamp = stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`
  if (!stamp || synced.get(path) === stamp) return false
  const isSettled = Date.now() - stats.ctimeMs > SETTLED_MS
  unlessMissing(() => sync(path))
  if (synced.size >= MAX_REMEMBERED) synced.clear()
  if (isSettled) synced.set(path, stamp)
  return true
}

/** Syncs the folders from each file's own up to `top`, and the entry of `top` itself. */
export function syncFoldersAbove(files: string[], top: string): void {
  const folders = new Set<string>()
  for (const file of files) {
    for (let at = dirname(file); at.length >= top.length && !folders.has(at); at = dirname(at))
      folders.add(at)
  }
  for (const folder of folders) {
    // A store that is new has changed, and so has the folder that it is in.
    if (syncIfChanged(folder, syncFolder) && folder === top)
      syncIfChanged(dirname(top), syncIfListable)
  }
}

export function syncFiles(files: string[], store: string): void {
  for (const file of files) syncIfChanged(file, syncAgentFile)
  syncFoldersAbove(files, store)
}
