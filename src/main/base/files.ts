import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'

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

export function syncFile(path: string): void {
  const descriptor = openSync(path, 'r+')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** Owner-only, and whole or not at all. Writes nothing when the content is already there. */
export function writePrivateFile(path: string, content: string | Buffer, mode = 0o600): void {
  if (readIfPresent(path)?.equals(Buffer.from(content))) return
  makePrivateFolder(dirname(path))
  const draft = `${path}.${process.pid}.part`
  try {
    writeFileSync(draft, content, { mode, flush: true })
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}
