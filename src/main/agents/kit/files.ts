import { chmodSync, chownSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type * as z from 'zod'
import { errorCode, replaceFile } from '../../base/files'
import { decodeText } from '../../base/text'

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

export function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name))
}

export function readText(file: string): string {
  return decodeText(readFileSync(file))
}

/** For files that only add detail: empty when the file cannot be read, whatever the cause. */
export function textOrEmpty(file: string): string {
  try {
    return readText(file)
  } catch {
    return ''
  }
}

/** False for a file that is missing, or that a power cut has left empty or zero-filled. */
export function hasContent(file: string): boolean {
  return /[^\0]/.test(textOrEmpty(file))
}

/** Null unless the text is JSON of that shape. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(text))
  } catch {
    return null
  }
}

/** Atomic. A new file is owner-only, and an existing file keeps its mode and owner. */
export function writeIfChanged(file: string, content: string | Buffer): void {
  if (unlessMissing(() => readFileSync(file))?.equals(Buffer.from(content))) return
  const before = statSync(file, { throwIfNoEntry: false })
  replaceFile(file, (draft) => {
    writeFileSync(draft, content, { mode: 0o600, flush: true })
    if (!before) return
    const { uid, gid } = statSync(draft)
    if (uid !== before.uid || gid !== before.gid) chownSync(draft, before.uid, before.gid)
    chmodSync(draft, before.mode)
  })
}
