// Reads a log, which is any JSON Lines file of a session, as the bytes that it holds.
import { decodeText } from '../../../base/text'
import { type FileBytes, plainName, withBytes } from '../file-bytes'
import { parseObject } from '../line-reader'
import type { Fields } from '../loose-json'

export const NEWLINE = 0x0a
const BLOCK_BYTES = 1024 * 1024
/** Most lines are shorter, so most searches for a line's edge take one read. */
const STEP_BYTES = 16 * 1024

export interface RawLine {
  start: number
  end: number
  bytes: Buffer
}

export function isLog(path: string): boolean {
  return plainName(path).endsWith('.jsonl')
}

/** Null for a blank or damaged line. Unlike History's reader, an agent salvages nothing from it. */
export function fieldsIn({ bytes }: RawLine): Fields | null {
  return bytes.includes(0) ? null : parseObject(decodeText(bytes))
}

/** An open log. Its size is fixed when it is opened, since the agent may be appending to it. */
export class Log {
  readonly size: number

  constructor(
    readonly file: string,
    private readonly source: FileBytes,
  ) {
    this.size = source.size
  }

  /** Shorter than asked for where the file ends. */
  read(from: number, until: number): Buffer {
    return this.source.read(from, until)
  }

  *blocks(from: number, until: number): Generator<[position: number, bytes: Buffer]> {
    for (let at = from; at < Math.min(until, this.size); at += BLOCK_BYTES)
      yield [at, this.read(at, Math.min(at + BLOCK_BYTES, until))]
  }

  /** The position after the last newline that comes before `position`. */
  lineStart(position: number): number {
    for (let until = position; until > 0; until -= STEP_BYTES) {
      const from = Math.max(0, until - STEP_BYTES)
      const at = this.read(from, until).lastIndexOf(NEWLINE)
      if (at >= 0) return from + at + 1
    }
    return 0
  }

  /** The last line need not end with a newline. */
  *lines(from: number, until = this.size): Generator<RawLine> {
    let start = from
    let carried: Buffer[] = []
    const take = (last: Buffer): RawLine => {
      const bytes = carried.length > 0 ? Buffer.concat([...carried, last]) : last
      const line = { start, end: start + bytes.length, bytes }
      start = line.end
      carried = []
      return line
    }
    for (const [, block] of this.blocks(from, until)) {
      let next = 0
      for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, next)) {
        yield take(block.subarray(next, at + 1))
        next = at + 1
      }
      if (next < block.length) carried.push(block.subarray(next))
    }
    if (carried.length > 0) yield take(Buffer.alloc(0))
  }

  /** The lines that end after `floor`, last first. */
  *linesBackwards(until: number, floor = 0): Generator<RawLine> {
    for (let end = Math.min(until, this.size); end > floor; ) {
      const start = this.lineStart(end - 1)
      yield { start, end, bytes: this.read(start, end) }
      end = start
    }
  }

  /** The size without a last line that is cut. A line that lacks only its newline is whole. */
  wholeEnd(): number {
    const start = this.lineStart(this.size)
    const last = { start, end: this.size, bytes: this.read(start, this.size) }
    return start === this.size || fieldsIn(last) ? this.size : start
  }
}

export function withLog<T>(file: string, use: (log: Log) => T): T {
  return withBytes(file, (source) => use(new Log(file, source)))
}

export type IsContext = (line: Fields) => boolean

/** The end of the last line between `floor` and `until` that a resume gives the model, or `floor`. */
export function contextEnd(log: Log, isContext: IsContext, floor = 0, until = log.size): number {
  for (const line of log.linesBackwards(until, floor)) {
    const fields = fieldsIn(line)
    if (fields && isContext(fields)) return line.end
  }
  return floor
}
