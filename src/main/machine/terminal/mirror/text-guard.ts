import type { Terminal } from '@xterm/headless'
import { linesOf } from './paint'
import { coreOf, isOnAlternateScreen, type Line, type ScreenBuffer } from './xterm'

const sameText = (a: Line | undefined, b: Line | undefined): boolean =>
  a?.translateToString(true) === b?.translateToString(true)

/**
 * Keeps the text that was there before a process started. In xterm, ED 2 and drawing from the top
 * destroy the rows on screen, ED 3 the scrollback, and a full reset both. The guard lets all of
 * that happen, so the program sees the screen it expects, and puts the lost lines in scrollback.
 */
export class TextGuard {
  /** How many lines at the top of the normal buffer are guarded. */
  private count = 0
  /** Copies of the last of those lines: the ones on screen, which a program can overwrite. */
  private copies: Line[] = []
  /** Guarded lines that the current write has dropped from the buffer. */
  private dropped: Line[] = []
  private trimming?: { dispose(): void }

  constructor(private readonly terminal: Terminal) {
    for (const prefix of [undefined, '?']) {
      terminal.parser.registerCsiHandler({ prefix, final: 'J' }, ([kind]) => {
        if (kind === 3 && !isOnAlternateScreen(terminal)) this.collect(this.buffer.ybase)
        return false
      })
    }
    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      this.collect(this.count)
      this.count = 0
      this.copies = []
      return false
    })
  }

  get guardedLines(): number {
    return this.count
  }

  guard(count: number): void {
    const { buffer } = this
    this.count = count
    this.copies = linesOf(buffer, buffer.ybase, count).map((line) => line.clone())
    this.trimming?.dispose()
    if (count === 0) return
    this.trimming = buffer.lines.onTrim((trimmed) => {
      this.count = Math.max(0, this.count - trimmed)
      this.copies.splice(0, this.copies.length - this.count)
    })
  }

  /** Follows the guarded text while `resize` wraps it anew. */
  across(resize: () => void): void {
    const end = this.count > 0 ? this.buffer.addMarker(this.count) : undefined
    resize()
    if (!end) return
    this.guard(end.isDisposed ? Math.min(this.count, this.buffer.ybase) : end.line)
    end.dispose()
  }

  /** Call after each write. True if it changed the scrollback. */
  repair(): boolean {
    if (this.copies.length === 0 && this.dropped.length === 0) return false
    const { buffer } = this
    const isIntact = (copy: Line | undefined, row: number): boolean =>
      sameText(copy, buffer.lines.get(row))
    let start = this.count - this.copies.length
    while (this.copies.length > 0 && start < buffer.ybase && isIntact(this.copies[0], start)) {
      this.copies.shift()
      start++
    }
    const lost = this.copies.every((copy, n) => isIntact(copy, start + n)) ? [] : this.copies
    if (lost.length === 0 && this.dropped.length === 0) return false

    const lines = linesOf(buffer, 0, buffer.lines.length)
    const repaired = [...this.dropped, ...lines.slice(0, start), ...lost, ...lines.slice(start)]
    const excess = Math.max(0, repaired.length - buffer.lines.maxLength)
    const growth = repaired.length - excess - lines.length
    // Not `splice`, which corrupts a full buffer when it inserts near the top.
    buffer.lines.length += growth
    for (const [row, line] of repaired.slice(excess).entries()) buffer.lines.set(row, line)
    buffer.ybase += growth
    buffer.ydisp = buffer.ybase
    buffer.savedY += growth
    const count = Math.max(0, this.dropped.length + this.count - excess)
    this.dropped = []
    this.guard(count)
    return true
  }

  private get buffer(): ScreenBuffer {
    return coreOf(this.terminal).buffers.normal
  }

  /** Takes the guarded lines above `end`, as they were before the program wrote over any. */
  private collect(end: number): void {
    const untouched = linesOf(this.buffer, 0, this.count - this.copies.length)
    this.dropped = this.dropped.concat([...untouched, ...this.copies].slice(0, end))
  }
}
