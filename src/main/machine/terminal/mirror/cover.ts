// The picture that viewers get of a pane whose agent is not running: its last screen, dimmed, with
// a note in place of the shell's prompt. The mirror itself goes on following the shell.
import type { Terminal } from '@xterm/headless'
import type { Cover } from '../mirror-protocol'
import { RESET } from './snapshot'
import { settledText } from './text'
import { coreOf } from './xterm'

/** A prompt that is drawn again, as at a resize, feeds more lines than it has. */
const MOST_LINES_IN_PROMPT = 3
const FAINT = '\x1b[2m'
/** Bracketed paste tells a pasted line break from Enter. */
const HIDE_CURSOR_AND_BRACKET_PASTES = '\x1b[?25l\x1b[?2004h'

/** Counts the line feeds since a shell's prompt report, which comes just before its prompt. */
export class PromptHeight {
  private lineFeeds: number | null = null

  listen(terminal: Terminal): void {
    terminal.onLineFeed(() => {
      if (this.lineFeeds !== null) this.lineFeeds++
    })
  }

  startPrompt(): void {
    this.lineFeeds = 0
  }

  /** The row of the active buffer at which the prompt under the cursor starts. */
  firstRow(terminal: Terminal): number {
    const { lines, ybase, y } = coreOf(terminal).buffers.active
    let above = Math.min(this.lineFeeds ?? 0, MOST_LINES_IN_PROMPT - 1)
    let row = ybase + y
    while (row > 0 && (lines.get(row)?.isWrapped || above-- > 0)) row--
    return row
  }
}

/** @param endRow the first row of the active buffer that is left out */
export function coveredScreen(terminal: Terminal, { note }: Cover, endRow?: number): string {
  const text = settledText(terminal, endRow).replace(/\x1b\[[\d;:]*m/g, `$&${FAINT}`)
  const plainNote = note.replace(/[^\P{Cc}\n]/gu, ' ').replaceAll('\n', '\r\n')
  return `${RESET}${FAINT}${text}\x1b[m${text && '\r\n'}${plainNote}${HIDE_CURSOR_AND_BRACKET_PASTES}`
}
