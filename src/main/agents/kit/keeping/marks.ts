// A mark names, for each transcript, how many bytes the conversation had and their CRC-32.
import { basename } from 'node:path'
import { crc32 } from 'node:zlib'
import * as z from 'zod'
import type { Mark } from '../../keeping-contract'
import { plainName } from '../file-bytes'
import { parseJson, unlessMissing } from '../files'
import type { KeptLayout, Transcript } from './layout'
import { contextEnd, type Log, withLog } from './log-bytes'

/** How much of its end is read to see whether an earlier mark still holds. */
const TAIL_BYTES = 4096

const Count = z.int().nonnegative()
/**
 * `name` has no folder and no `.zst`, since agents move and pack transcripts.
 * `tail` is the CRC-32 of the last bytes alone.
 */
const Part = z.object({ name: z.string(), size: Count, crc: Count, tail: Count })
type Part = z.infer<typeof Part>
const Parts = z.array(Part)

function nameOf(file: string): string {
  return plainName(basename(file))
}

function partsOf(mark: Mark | null): Part[] | null {
  return mark === null ? null : parseJson(mark, Parts)
}

function tailOf(log: Log, size: number): number {
  return crc32(log.read(Math.max(0, size - TAIL_BYTES), size))
}

function crcOf(log: Log, from: number, until: number, before: number): number {
  let crc = before
  for (const [, bytes] of log.blocks(from, until)) crc = crc32(bytes, crc)
  return crc
}

/** The part of a mark that is about this log, if the log still seems to have it. */
function partFor(log: Log, parts: Part[] | null): Part | undefined {
  return parts?.find(
    ({ name, size, tail }) =>
      name === nameOf(log.file) && size <= log.size && tailOf(log, size) === tail,
  )
}

export function markOf(layout: KeptLayout, transcripts: Transcript[], earlier: Mark | null): Mark {
  const earlierParts = partsOf(earlier)
  const parts = transcripts.map(({ file, end = Infinity }) =>
    withLog(file, (log): Part => {
      const known = partFor(log, earlierParts)
      const start = known && known.size <= end ? known : { size: 0, crc: 0 }
      const size = contextEnd(log, (line) => layout.isContext(line, file), start.size, end)
      const crc = crcOf(log, start.size, size, start.crc)
      return { name: nameOf(file), size, crc, tail: tailOf(log, size) }
    }),
  )
  return JSON.stringify(parts.filter(({ size }) => size > 0))
}

/** Reads each file once, however many marks there are. */
export function marksReached(files: string[], marks: Mark[]): boolean[] {
  const parsed = marks.map(partsOf)
  const wanted = parsed.flatMap((parts) => parts ?? []).sort((a, b) => a.size - b.size)
  const found = new Set<Part>()
  for (const file of files) {
    const parts = wanted.filter(({ name }) => name === nameOf(file))
    if (parts.length === 0) continue
    unlessMissing(() =>
      withLog(file, (log) => {
        let [position, crc] = [0, 0]
        for (const part of parts.filter(({ size }) => size <= log.size)) {
          crc = crcOf(log, position, part.size, crc)
          position = part.size
          if (crc === part.crc) found.add(part)
        }
      }),
    )
  }
  return parsed.map((parts) => parts?.every((part) => found.has(part)) ?? false)
}

export interface Stretch {
  file: string
  from: number
  until: number
}

/** What the transcripts hold after a mark, in order: whole lines, and about `limit` bytes at most. */
export function stretchesAfter(
  transcripts: Transcript[],
  mark: Mark | null,
  limit: number,
): Stretch[] {
  const parts = partsOf(mark)
  const stretches: Stretch[] = []
  let left = limit
  for (const { file, end = Infinity } of transcripts.toReversed()) {
    if (left <= 0) break
    withLog(file, (log) => {
      const until = Math.min(end, log.size)
      const marked = partFor(log, parts)?.size ?? 0
      const from = until - marked > left ? Math.max(marked, log.lineStart(until - left)) : marked
      if (from >= until) return
      stretches.unshift({ file, from, until })
      left -= until - from
    })
  }
  return stretches
}
