import { randomUUID } from 'node:crypto'
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import type * as z from 'zod'
import { errorCode } from '../../base/files'

/** Null when the file or folder is not there. Other failures are thrown. */
export function unlessMissing<T>(read: () => T): T | null {
  try {
    return read()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return null
    throw error
  }
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? []
}

/** For files that only add detail: empty when it cannot be read, whatever the cause. */
export function textOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch {
    return ''
  }
}

/** Null unless the text is JSON of that shape. Trimming also removes a byte order mark. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(text.trim()))
  } catch {
    return null
  }
}

/** A reader sees the old text or the new, never a part. Mode and owner stay as they were. */
export function writeIfChanged(file: string, text: string): void {
  if (unlessMissing(() => readFileSync(file, 'utf8')) === text) return
  const before = statSync(file, { throwIfNoEntry: false })
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  const draft = `${file}.${randomUUID()}.part`
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true })
    if (before) {
      const { uid, gid } = statSync(draft)
      if (uid !== before.uid || gid !== before.gid) chownSync(draft, before.uid, before.gid)
      chmodSync(draft, before.mode)
    }
    renameSync(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}
