import type { Terminal } from '@xterm/headless'
import { backgroundOf, Pen, PLAIN } from './pen'
import { type Cell, coreOf, type Line, newCell, type ScreenBuffer } from './xterm'

export function linesOf(buffer: ScreenBuffer, start: number, end: number): Line[] {
  const lines: Line[] = []
  for (let row = start; row < end; row++) {
    const line = buffer.lines.get(row)
    if (line) lines.push(line)
  }
  return lines
}

/**
 * Output that draws `lines` from the first column of an empty row, with their wraps, in a terminal
 * of the same width with default modes. It ends on the last of them, with plain attributes.
 */
export function paint(terminal: Terminal, lines: Line[]): string {
  const painter = new Painter(terminal)
  return lines.map((line, row) => painter.row(line, row > 0, lines[row + 1])).join('')
}

class Painter {
  private readonly pen: Pen
  private readonly cell: Cell
  private readonly cols: number

  constructor(terminal: Terminal) {
    this.pen = new Pen(coreOf(terminal))
    this.cell = newCell(terminal)
    this.cols = terminal.cols
  }

  row(line: Line, hasPrevious: boolean, next: Line | undefined): string {
    const text = this.cells(line, hasPrevious && line.isWrapped)
    if (next?.isWrapped) return text + this.wrap(line, next)
    return text + this.pen.to(PLAIN) + (next ? '\r\n' : '')
  }

  /** A row that was entered by wrapping may have been filled with the pen's background. */
  private cells(line: Line, eraseAll: boolean): string {
    let text = ''
    let cursor = 0
    for (let x = 0; x < this.cols; ) {
      const width = line.getWidth(x)
      if (line.hasContent(x)) {
        // A mark that has a cell to itself would otherwise join the character before it.
        if (cursor !== x || (width === 0 && x > 0)) text += `\x1b[${x + 1}G`
        line.loadCell(x, this.cell)
        text += this.pen.to(this.cell) + this.cell.getChars()
        x += width || 1
        cursor = x
        continue
      }
      const end = this.endOfBlanks(line, x)
      if (eraseAll || backgroundOf(line.getBg(x)) !== 0) {
        if (cursor !== x) text += `\x1b[${x + 1}G`
        text += `${this.pen.toErase(line.getBg(x))}\x1b[${end - x}X`
        cursor = x
      }
      x = end
    }
    return text
  }

  private endOfBlanks(line: Line, start: number): number {
    const background = backgroundOf(line.getBg(start))
    let end = start + 1
    while (end < this.cols && !line.hasContent(end)) {
      if (backgroundOf(line.getBg(end)) !== background) break
      end++
    }
    return end
  }

  /** Only printing past the last column marks a row as wrapped, so blanks there need stand-ins. */
  private wrap(line: Line, next: Line): string {
    const last = this.cols - 1
    const isFull = line.hasContent(last) || line.getWidth(last - 1) === 2
    if (isFull) return next.hasContent(0) && next.getWidth(0) > 0 ? '' : ' \r'
    const toLast = `\x1b[${this.cols}G`
    return `${toLast}  \x1b[A${toLast}${this.pen.toErase(line.getBg(last))}\x1b[X\x1b[B\r`
  }
}
