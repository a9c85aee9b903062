// In a flood most lines leave the scrollback before anyone looks, so they need no cells.
import type { Terminal } from '@xterm/headless'
import { coreOf, writeNow } from './xterm'

/** Less than this at once is no flood. */
const FLOOD_BYTES = 1024
/** Parsing this much takes about a tenth of a second. */
const MOST_BYTES = 4 * 1024 * 1024
/** In bytes read as Latin-1: a control other than tab, CR, LF or a colour, C1 controls included. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f]|\x1b(?!\[[\d;:]*m)|\xc2(?![\xa0-\xbf])/
const COLOURS = /\x1b\[[\d;:]*m/g
const COLOUR_RESETS = ['\x1b[0m', '\x1b[m']

interface Piece {
  data: Uint8Array
  lineEnds: number
  /** Leaves the pen as the whole piece would. */
  colours: string
}

/** Null unless it holds only text, colours and CR LF line ends. */
function plainPiece(data: Uint8Array): Piece | null {
  const text = Buffer.from(data.buffer, data.byteOffset, data.length).toString('latin1')
  if (NOT_PLAIN.test(text)) return null
  let lineEnds = 0
  // A line feed at the very start may follow the last piece's CR. It is allowed, and not counted.
  for (let at = text.indexOf('\n', 1); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (text[at - 1] !== '\r') return null
    lineEnds++
  }
  const lastReset = COLOUR_RESETS.reduce(
    (last, reset) => last + Math.max(0, text.slice(last).lastIndexOf(reset)),
    0,
  )
  return { data, lineEnds, colours: text.slice(lastReset).match(COLOURS)?.join('') ?? '' }
}

/** Whether plain text can do nothing there but fill lines and scroll them all. */
function isPlainState(terminal: Terminal): boolean {
  const { buffers, _inputHandler: input } = coreOf(terminal)
  const { scrollTop, scrollBottom } = buffers.active
  const isInSequence = input._parser.currentState !== 0 || input._utf8Decoder.interim[0] !== 0
  const isInLink = input._curAttrData.extended.urlId !== 0
  return scrollTop === 0 && scrollBottom === terminal.rows - 1 && !isInSequence && !isInLink
}

/** Plain output that waits to be parsed. What later output pushes out of the scrollback never is. */
export class UnparsedText {
  private readonly pieces: Piece[] = []
  private lineEnds = 0
  private bytes = 0

  constructor(private readonly terminal: Terminal) {}

  /** @returns whether it was taken; if not, the caller parses it, after `parse` */
  offer(data: Uint8Array): boolean {
    const isUnderWay = this.pieces.length > 0
    if (!isUnderWay && (data.length < FLOOD_BYTES || !isPlainState(this.terminal))) return false
    const piece = plainPiece(data)
    if (!piece) return false
    this.pieces.push(piece)
    this.lineEnds += piece.lineEnds
    this.bytes += data.length
    this.shed()
    return true
  }

  parse(): void {
    for (let piece = this.shift(); piece; piece = this.shift()) writeNow(this.terminal, piece.data)
  }

  /** Far less output that leaves the same rows in view; null unless what waits replaces them all. */
  ending(): Buffer | null {
    let lineEnds = 0
    const first = this.pieces.findLastIndex((piece) => {
      lineEnds += piece.lineEnds
      return lineEnds > 2 * this.terminal.rows
    })
    if (first < 0) return null
    const colours = this.pieces.slice(0, first).map((piece) => Buffer.from(piece.colours))
    return Buffer.concat([...colours, ...this.pieces.slice(first).map(({ data }) => data)])
  }

  private shed(): void {
    const { rows, options } = this.terminal
    // Enough to take the cursor to the last row, and then to replace every line.
    const enough = 2 * rows + (options.scrollback ?? 0)
    for (let [oldest] = this.pieces; oldest; [oldest] = this.pieces) {
      const isPushedOut = this.lineEnds - oldest.lineEnds > enough
      if (!isPushedOut && this.bytes <= MOST_BYTES) return
      this.shift()
      writeNow(this.terminal, isPushedOut ? oldest.colours : oldest.data)
    }
  }

  private shift(): Piece | undefined {
    const piece = this.pieces.shift()
    this.lineEnds -= piece?.lineEnds ?? 0
    this.bytes -= piece?.data.length ?? 0
    return piece
  }
}
