// Until the host's protocol begins, a remote speaks in marks: lines of `<token> <word> <text>`.
// The token is new for each link, so whatever else a login prints is passed over.

export interface Mark {
  word: string
  text: string
}

/** A longer line is cut here. */
const MAX_MARK_BYTES = 8192
const NEWLINE = 0x0a

export function formatMark(token: string, word: string, text = ''): string {
  return `\n${token} ${word} ${text.replace(/[\r\n]+/g, ' ')}\n`
}

/** A remote's words, made safe to show in a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, (found) => (found === '\t' ? ' ' : ''))
}

export class MarkReader {
  private readonly opening: Buffer
  private unread: Buffer = Buffer.alloc(0)

  constructor(token: string) {
    this.opening = Buffer.from(`${token} `)
  }

  push(chunk: Buffer): void {
    this.unread = Buffer.concat([this.unread, chunk])
  }

  /** Null until a whole mark has come. Noise is dropped as it is passed. */
  next(): Mark | null {
    const start = this.unread.indexOf(this.opening)
    this.unread = this.unread.subarray(start === -1 ? -this.opening.length : start)
    if (start === -1) return null
    const newline = this.unread.subarray(0, MAX_MARK_BYTES).indexOf(NEWLINE)
    if (newline === -1 && this.unread.length < MAX_MARK_BYTES) return null
    const end = newline === -1 ? MAX_MARK_BYTES : newline + 1
    const line = this.unread.toString('utf8', this.opening.length, end)
    this.unread = this.unread.subarray(end)
    const [word = '', ...rest] = printable(line).trim().split(' ')
    return { word, text: rest.join(' ') }
  }

  /** The bytes after the last mark that was read. */
  rest(): Buffer {
    return this.unread
  }
}
