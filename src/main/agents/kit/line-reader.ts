// Streams a JSON Lines file from any line's start. A bad line costs that line alone.
import { decodeText } from '../../base/text'
import { marksCut, openBytes } from './file-bytes'

export interface JsonLine {
  position: number
  end: number
  /** The line's objects: usually one, and none for a blank line. */
  values: Record<string, unknown>[]
  isDamaged: boolean
  /** A packed file breaks off here. How much came after is not known. */
  isCut: boolean
}

const BLOCK_BYTES = 256 * 1024
/** Several times the size of a line with a pasted image. A longer line counts as damaged. */
const MAX_LINE_BYTES = 32 * 1024 * 1024
const NEWLINE = 0x0a

export function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text)
    return typeof value === 'object' && !Array.isArray(value)
      ? (value as Record<string, unknown> | null)
      : null
  } catch {
    return null
  }
}

/** After a crash, an agent appends its next line straight onto the cut line. */
function trailingObject(text: string): Record<string, unknown> | null {
  let depth = 0
  let isInString = false
  for (let index = text.length - 1; index > 0; index--) {
    const character = text[index]
    if (character === '"') {
      let backslashes = 0
      while (text[index - backslashes - 1] === '\\') backslashes++
      if (backslashes % 2 === 0) isInString = !isInString
    } else if (!isInString && character === '}') depth++
    else if (!isInString && character === '{' && --depth === 0)
      return parseObject(text.slice(index))
  }
  return null
}

export function parseLine(line: string): Pick<JsonLine, 'values' | 'isDamaged'> {
  const whole = parseObject(line)
  if (whole) return { values: [whole], isDamaged: false }
  const values: Record<string, unknown>[] = []
  let isDamaged = false
  // A power cut leaves NULs where a line was.
  for (const piece of line.split(/[\r\0]+/).map((part) => part.trim())) {
    if (piece === '') continue
    const clean = parseObject(piece)
    const value = clean ?? trailingObject(piece)
    if (value) values.push(value)
    isDamaged ||= !clean
  }
  return { values, isDamaged }
}

/** A last line that is cut is left for later, since the agent may be writing it now. */
export function* readJsonLines(file: string, from: number): Generator<JsonLine> {
  const source = openBytes(file)
  try {
    let position = from
    let offset = from
    let carried: Buffer[] = []
    const take = (last: Buffer, end: number): JsonLine => {
      const bytes = carried.length > 0 ? Buffer.concat([...carried, last]) : last
      const isTooLong = end - position > MAX_LINE_BYTES
      const parsed = isTooLong ? { values: [], isDamaged: true } : parseLine(decodeText(bytes))
      const line = { position, end, ...parsed, isCut: parsed.isDamaged && marksCut(bytes) }
      position = end
      carried = []
      return line
    }
    for (;;) {
      const block = source.read(offset, offset + BLOCK_BYTES)
      if (block.length === 0) break
      let start = 0
      for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, start)) {
        yield take(block.subarray(start, at), offset + at + 1)
        start = at + 1
      }
      offset += block.length
      if (offset - position <= MAX_LINE_BYTES) carried.push(block.subarray(start))
    }
    const last = take(Buffer.alloc(0), offset)
    if (last.values.length > 0 && !last.isDamaged) yield last
  } finally {
    source.close()
  }
}
