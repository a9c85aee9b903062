import { randomUUID } from 'node:crypto'
import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'

export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 })
}

/** Null when there is no such file; other failures throw. */
export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path)
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null
    throw error
  }
}

/** The link on the way to a missing path that leads nowhere, as into a volume that is not mounted. */
export function danglingLink(path: string): { path: string; target: string } | null {
  if (existsSync(path) || dirname(path) === path) return null
  // Another process may have made the path since the look above, so what is there need be no link.
  const entry = existsSync(dirname(path)) ? lstatSync(path, { throwIfNoEntry: false }) : undefined
  return entry?.isSymbolicLink()
    ? { path, target: readlinkSync(path) }
    : danglingLink(dirname(path))
}

export function syncFile(path: string): void {
  const descriptor = openSync(path, 'r+')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Has the disk hold a folder's entries, such as a new file's name. */
export function syncFolder(path: string): void {
  const descriptor = openSync(path, 'r')
  try {
    fsyncSync(descriptor)
  } catch (error) {
    // Windows and some network file systems have no such call for folders.
    if (!['EPERM', 'EINVAL', 'ENOTSUP'].includes(errorCode(error))) throw error
  } finally {
    closeSync(descriptor)
  }
}

/** The waits between tries at a rename. A virus scanner or a reader soon closes a file again. */
const RENAME_WAITS_MS = process.platform === 'win32' ? [10, 20, 50, 100, 300, 500] : []

/** Windows replaces no file that any program has open. */
function isHeldOpen(error: unknown): boolean {
  return ['EPERM', 'EBUSY', 'EACCES'].includes(errorCode(error))
}

function renameOnceFreeSync(from: string, to: string, [wait, ...later] = RENAME_WAITS_MS): void {
  try {
    renameSync(from, to)
  } catch (error) {
    if (wait === undefined || !isHeldOpen(error)) throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait)
    renameOnceFreeSync(from, to, later)
  }
}

async function renameOnceFree(
  from: string,
  to: string,
  [wait, ...later] = RENAME_WAITS_MS,
): Promise<void> {
  try {
    await rename(from, to)
  } catch (error) {
    if (wait === undefined || !isHeldOpen(error)) throw error
    await delay(wait)
    await renameOnceFree(from, to, later)
  }
}

/**
 * The atomic write: a reader sees the old file or the new one, never a part. Missing folders are
 * made owner-only. This uses Node's own calls because the `atomically` package ignores a short
 * write, and so replaces a good file with a cut one when the disk is full.
 * @param writeDraft creates the new file at the path that it is given, and syncs it
 */
export function replaceFile(path: string, writeDraft: (draft: string) => void): void {
  makePrivateFolder(dirname(path))
  const draft = `${path}.${randomUUID()}.part`
  try {
    writeDraft(draft)
    renameOnceFreeSync(draft, path)
    syncFolder(dirname(path))
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Atomic, synced and owner-only. Writes nothing when the content is already there. */
export function writePrivateFile(path: string, content: string | Buffer, mode = 0o600): void {
  if (readIfPresent(path)?.equals(Buffer.from(content))) return
  replaceFile(path, (draft) => writeFileSync(draft, content, { mode, flush: true }))
}

/**
 * The atomic write for content that is large or arrives in parts: owner-only and not blocking. After
 * a power cut the file is the old one or the new one. Writes to one path must not overlap. They share
 * a draft, so that crashes leave no pile.
 */
export async function streamPrivateFile(
  path: string,
  content: Uint8Array | AsyncIterable<string>,
): Promise<void> {
  const draft = `${path}.part`
  try {
    await writeFile(draft, content, { mode: 0o600, flush: true })
    await renameOnceFree(draft, path)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}
