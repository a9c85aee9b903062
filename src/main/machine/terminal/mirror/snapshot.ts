// Output that puts any terminal of the same size into the mirror's state, hidden parts included.
import type { Terminal } from '@xterm/headless'
import { deselectCharsets, selectCharsets } from './charsets'
import { inputModeSequence } from './modes'
import { linesOf, paint } from './paint'
import { Pen, PLAIN } from './pen'
import { coreOf, isOnAlternateScreen, newCell, type ScreenBuffer } from './xterm'

/** Cancels a half-read sequence first. A full reset leaves newline mode alone. */
export const RESET = '\x18\x1bc\x1b[20l'
const ENTER_ALTERNATE = '\x1b[?47h'
/** A soft reset: nothing else empties a character set's slot. */
const FORGET_CHARSETS = '\x1b[!p'
const TAB_WIDTH = 8

const moveTo = (row: number, column: number): string => `\x1b[${row + 1};${column + 1}H`
const onAlternate = (output: string): string => `${ENTER_ALTERNATE}${output}\x1b[?47l`
const setKeyboard = (flags: number): string => `\x1b[=${flags}u`

/** With `scrollback` the stream can go on after it; without, it is a picture of the screen. */
export function snapshot(terminal: Terminal, scrollback: boolean): string {
  const { buffers, coreService } = coreOf(terminal)
  const { normal, alt } = buffers
  const keyboard = coreService.kittyKeyboard
  const parts = [
    RESET,
    normalScreen(terminal, normal, scrollback ? 0 : normal.ybase),
    layout(terminal, normal),
    // The alternate screen has a saved cursor and keyboard flags even while it is not shown.
    onAlternate(FORGET_CHARSETS + savedCursor(terminal, alt, alt.savedY)),
    keyboardStack(keyboard.mainStack) + setKeyboard(keyboard.mainFlags),
    onAlternate(keyboardStack(keyboard.altStack) + setKeyboard(keyboard.altFlags)),
  ]
  if (isOnAlternateScreen(terminal)) {
    parts.push(ENTER_ALTERNATE, content(terminal, alt, 0), layout(terminal, alt))
  }
  // A picture that waited for the end of its frame would never be drawn.
  if (scrollback && terminal.modes.synchronizedOutputMode) parts.push('\x1b[?2026h')
  parts.push(inputModeSequence(terminal), cursor(terminal))
  return parts.join('')
}

function normalScreen(terminal: Terminal, buffer: ScreenBuffer, start: number): string {
  const text = content(terminal, buffer, start)
  const row = buffer.savedY - buffer.ybase
  if (row >= 0 && row < terminal.rows) return text + savedCursor(terminal, buffer, row)
  // xterm counts a saved row from the top of the scrollback, so it can be off the screen. It is
  // then saved first, on blank lines that are cleared away.
  const depth = Math.max(0, buffer.savedY - start)
  return `${'\n'.repeat(depth)}${savedCursor(terminal, buffer, depth)}\x1b[3J${text}`
}

function content(terminal: Terminal, buffer: ScreenBuffer, start: number): string {
  const lines = linesOf(buffer, start, buffer.ybase + terminal.rows)
  // The first row may continue a line that is gone: wrap into the second, and drop the first.
  const wrapIn = lines[0]?.isWrapped ? `${moveTo(0, terminal.cols - 1)}  \r\x1b[X\x1b[S` : ''
  return `${wrapIn}\x1b[H${paint(terminal, lines)}`
}

function savedCursor(terminal: Terminal, buffer: ScreenBuffer, row: number): string {
  const pen = new Pen(coreOf(terminal))
  return [
    buffer.savedOriginMode ? '\x1b[?6h' : '',
    buffer.savedWraparoundMode ? '' : '\x1b[?7l',
    moveTo(row, buffer.savedX),
    pen.to(buffer.savedCurAttrData),
    selectCharsets(buffer.savedCharsets, buffer.savedGlevel),
    '\x1b7\x1b[?6l\x1b[?7h',
    pen.to(PLAIN),
    deselectCharsets(buffer.savedCharsets),
  ].join('')
}

/** Tab stops and the scroll region. */
function layout({ cols, rows }: Terminal, buffer: ScreenBuffer): string {
  let text = ''
  for (let x = 0; x < cols; x++) {
    const isSet = !!buffer.tabs[x]
    if (isSet !== (x % TAB_WIDTH === 0)) text += moveTo(0, x) + (isSet ? '\x1bH' : '\x1b[g')
  }
  const hasRegion = buffer.scrollTop > 0 || buffer.scrollBottom < rows - 1
  return hasRegion ? `${text}\x1b[${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r` : text
}

/** A push stores the flags in force, so each entry is set and then pushed. */
function keyboardStack(stack: number[]): string {
  return stack.map((flags) => `${setKeyboard(flags)}\x1b[>0u`).join('')
}

/** The cursor's place, and all that decides what the next character does. */
export function cursor(terminal: Terminal): string {
  const { modes, cols } = terminal
  const core = coreOf(terminal)
  const buffer = core.buffers.active
  const pen = new Pen(core)
  const x = Math.min(buffer.x, cols)
  const row = buffer.y - (modes.originMode ? buffer.scrollTop : 0)
  const origin = modes.originMode ? '\x1b[?6h' : ''
  const printing = [
    modes.wraparoundMode ? '' : '\x1b[?7l',
    modes.reverseWraparoundMode ? '\x1b[?45h' : '',
    modes.insertMode ? '\x1b[4h' : '',
    terminal.options.convertEol ? '\x1b[20h' : '',
    selectCharsets(core._charsetService.charsets, core._charsetService.glevel),
  ].join('')
  const current = core._inputHandler._curAttrData
  const line = buffer.lines.get(buffer.ybase + buffer.y)
  const followsCharacter = core._inputHandler._parser.precedingJoinState !== 0 && x > 0
  const plainMove = origin + moveTo(Math.max(0, row), x)
  if (!line || (!followsCharacter && x < cols)) return plainMove + printing + pen.to(current)

  // No move leaves a wrap pending, or lets an accent join: the last character is printed again.
  const width = x > 1 && line.getWidth(x - 2) === 2 ? 2 : 1
  const cell = line.loadCell(x - width, newCell(terminal))
  const start = origin + moveTo(Math.max(0, row), x - width)
  const character = cell.getChars()
  if (!character && x < cols) return plainMove + printing + pen.to(current)
  if (!character) return `${start}${pen.toErase(cell.bg)} ${printing}${pen.to(current)}`
  if (!followsCharacter) return start + pen.to(cell) + character + printing + pen.to(current)
  const makeRoom = modes.insertMode ? `\x1b[${width}P` : ''
  return start + makeRoom + printing + pen.to(current) + character
}
