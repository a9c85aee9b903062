// A terminal's content as ordinary lines: for reading, for saving, and for what a program leaves.
import type { Terminal } from '@xterm/headless'
import { RESET_MODES } from './modes'
import { linesOf, paint } from './paint'
import { coreOf, isOnAlternateScreen, type Line, type ScreenBuffer, writeNow } from './xterm'

const hasText = (line: Line): boolean => line.translateToString(true).trim() !== ''

function writtenLines(buffer: ScreenBuffer, start: number, end = buffer.lines.length): Line[] {
  const lines = linesOf(buffer, start, end)
  return lines.slice(0, lines.findLastIndex(hasText) + 1)
}

/** From its first text on. Empty while the normal screen is shown. */
function alternateLines(terminal: Terminal, end?: number): Line[] {
  if (!isOnAlternateScreen(terminal)) return []
  const lines = writtenLines(coreOf(terminal).buffers.alt, 0, end)
  return lines.slice(Math.max(0, lines.findIndex(hasText)))
}

/** The normal screen with its scrollback, then the alternate screen. */
function sections(terminal: Terminal, end?: number): Line[][] {
  const endOfNormal = isOnAlternateScreen(terminal) ? undefined : end
  const normal = writtenLines(coreOf(terminal).buffers.normal, 0, endOfNormal)
  return [normal, alternateLines(terminal, end)]
}

function paintAsBlock(terminal: Terminal, lines: Line[]): string {
  return lines.length > 0 ? `${paint(terminal, lines)}\r\n` : ''
}

export function plainText(terminal: Terminal, lastLines = Number.POSITIVE_INFINITY): string {
  const found: string[] = []
  for (const lines of sections(terminal).reverse()) {
    let text = ''
    for (let row = lines.length - 1; row >= 0 && found.length < lastLines; row--) {
      text = lines[row]?.translateToString(true, 0, terminal.cols) + text
      if (row > 0 && lines[row]?.isWrapped) continue
      found.push(text.trimEnd())
      text = ''
    }
  }
  return found.reverse().join('\n')
}

/**
 * Output that shows, in an empty terminal, what `settle` would leave in this one.
 * @param endRow the first row of the active buffer that is left out
 */
export function settledText(terminal: Terminal, endRow?: number): string {
  return sections(terminal, endRow)
    .map((lines) => paintAsBlock(terminal, lines))
    .join('')
}

/** Leaves the alternate screen and every mode, and starts a line right below the last text. */
function startFreshLine(terminal: Terminal): void {
  writeNow(terminal, `\x18\x1b[?47l${RESET_MODES}`)
  const { normal } = coreOf(terminal).buffers
  const usedRows = writtenLines(normal, normal.ybase).length
  writeNow(terminal, `${usedRows > 0 ? `\x1b[${usedRows}H\r\n` : '\x1b[H'}\x1b[J`)
}

export function settle(terminal: Terminal): void {
  const kept = paintAsBlock(terminal, alternateLines(terminal))
  startFreshLine(terminal)
  writeNow(terminal, kept)
}

/** Like `settle`, but the cursor stays with its text, which may be a prompt. */
export function resetModes(terminal: Terminal): void {
  if (!isOnAlternateScreen(terminal)) {
    writeNow(terminal, RESET_MODES)
    return
  }
  const { alt } = coreOf(terminal).buffers
  const lines = linesOf(alt, 0, alt.y + 1)
  const kept = `${paint(terminal, lines.slice(lines.findIndex(hasText)))}\x1b[${alt.x + 1}G`
  startFreshLine(terminal)
  writeNow(terminal, kept)
}
