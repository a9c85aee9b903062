import type { Entry } from '../../../agents/history-contract'
import type { Chunk } from './index-file'

/** Small enough to search for a snippet at once; large enough that common words have few rows. */
const CHUNK_LENGTH = 8000
/** These keep a page short where a transcript is mostly tool calls, which are not searched. */
const CHUNK_ENTRIES = 30
const CHUNK_SPAN = 256 * 1024

/** Gathers a transcript's entries into chunks. */
export class Chunker {
  private chunk: Chunk | null = null
  private entries = 0
  private span = 0

  constructor(private readonly emit: (chunk: Chunk) => void) {}

  /** Takes all the entries of one line or row. */
  add(position: number, entries: Entry[]): void {
    if (entries.length === 0) return
    if (this.entries >= CHUNK_ENTRIES || this.span >= CHUNK_SPAN) this.flush()
    this.chunk ??= { position, marks: [], text: '' }
    for (const { role, text } of entries) {
      if (role === 'user' || role === 'assistant') this.addText(position, text)
      this.entries++
      this.span += text.length
    }
  }

  flush(): void {
    if (this.chunk) this.emit(this.chunk)
    this.chunk = null
    this.entries = 0
    this.span = 0
  }

  private addText(position: number, whole: string): void {
    const text = whole.toWellFormed().normalize('NFC')
    for (let start = 0; start < text.length; ) {
      const end = cutAfter(text, start)
      if (this.chunk?.text && this.chunk.text.length + end - start > CHUNK_LENGTH) this.flush()
      this.chunk ??= { position, marks: [], text: '' }
      this.chunk.marks.push([this.chunk.text.length, position])
      this.chunk.text += `${text.slice(start, end)}\n`
      start = end
    }
  }
}

/** Between lines if it can be, or else between words. */
function cutAfter(text: string, start: number): number {
  if (text.length - start <= CHUNK_LENGTH) return text.length
  const half = start + CHUNK_LENGTH / 2
  const later = text.slice(half, start + CHUNK_LENGTH)
  const gap = ['\n', ' ', '。'].map((mark) => later.lastIndexOf(mark)).find((at) => at >= 0)
  if (gap !== undefined) return half + gap + 1
  return start + CHUNK_LENGTH - (later.isWellFormed() ? 0 : 1)
}
