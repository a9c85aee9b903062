// Looks for lines at the two ends of a transcript, which can run to hundreds of megabytes.

import type * as z from 'zod'
import { decodeText } from '../../base/text'
import { type FileBytes, withBytes } from './file-bytes'
import { parseJson } from './files'

/** Sizes to try in turn. Most searches end within the first, but a single line can hold a whole image. */
const HEAD_BYTES = [128 * 1024, 4 * 1024 * 1024]
const TAIL_BYTES = 512 * 1024

interface Excerpt {
  lines: string[]
  isWholeFile: boolean
}

function readExcerpt(file: string, end: 'head' | 'tail', limit: number): Excerpt {
  const excerptOf = ({ size, read }: FileBytes): Excerpt => {
    const start = end === 'head' ? 0 : Math.max(0, size - limit)
    // A power cut can leave NULs where a line was, with later lines appended straight after.
    return {
      lines: decodeText(read(start, start + limit)).split(/[\r\n\0]+/),
      isWholeFile: size <= limit,
    }
  }
  return withBytes(file, excerptOf, end === 'head' ? limit : Infinity)
}

/** The first line of that shape. `too-far` means that none came within the part that was read. */
function firstEntry<T extends object>(
  file: string,
  schema: z.ZodType<T>,
): T | 'absent' | 'too-far' {
  for (const limit of HEAD_BYTES) {
    const { lines, isWholeFile } = readExcerpt(file, 'head', limit)
    for (const line of lines) {
      const entry = parseJson(line, schema)
      if (entry) return entry
    }
    if (isWholeFile) return 'absent'
  }
  return 'too-far'
}

/** Whether a line has that shape. A file too long to tell is taken to have such a line. */
export function hasEntry(file: string, schema: z.ZodType<object>): boolean {
  return firstEntry(file, schema) !== 'absent'
}

/** The first line of that shape, or null when there is none near the start. */
export function headerIn<T extends object>(file: string, schema: z.ZodType<T>): T | null {
  const header = firstEntry(file, schema)
  return typeof header === 'string' ? null : header
}

/** The lines of that shape near the end, oldest first. Bad and cut lines are passed over. */
export function lastEntries<T>(file: string, schema: z.ZodType<T>): T[] {
  const { lines } = readExcerpt(file, 'tail', TAIL_BYTES)
  return lines.flatMap((line) => parseJson(line, schema) ?? [])
}
