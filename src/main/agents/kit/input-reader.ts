// Reads an agent's input from its screen. It starts at the cursor, since an input that is shown
// anywhere else is a picture of the past: a saved screen, or an earlier prompt.
import type { AgentInput, Screen } from '../input-contract'

/** How an agent draws its input. `above` and `below` see all the rows on their side, as one text. */
export interface InputLayout {
  /** The input's first row, up to the column where its text begins. */
  start: RegExp
  /** The same in a mode where text is not a prompt, such as one for shell commands. */
  otherMode?: RegExp
  /** Each further row of a draft. */
  furtherRow: RegExp
  /** What is always above the first row. */
  above?: RegExp
  /** What is below the first row when the input has no other. */
  below: RegExp
  /** What follows the text in each row, such as a border. */
  end?: RegExp
  /** Shown in an empty input, and not faint. */
  placeholder?: RegExp
  /** An empty input is never blank: it has a placeholder, faint or not. */
  needsPlaceholder?: boolean
  /** The input has the terminal's own cursor, and not a drawn one. */
  showsCursor?: boolean
  /** On a screen whose input takes keys for something else. */
  dialog?: RegExp
  /** On a screen whose input is drawn, but does not take a prompt yet. */
  busy?: RegExp
}

/** What dialogs say about their keys. */
const KEY_HINT =
  /\b(enter|esc)\b:?( to)? (select|confirm|cancel|choose|close|continue|back|go back)|↑\/?↓/i

function firstRowOf({ rows, cursor }: Screen, layout: InputLayout): number | null {
  for (let row = cursor.row; row >= 0; row--) {
    const text = `${rows[row] ?? ''} `
    const isStart = layout.start.test(text) || layout.otherMode?.test(text)
    if (isStart && (layout.above?.test(rows.slice(0, row).join('\n')) ?? true)) return row
    if (!layout.furtherRow.test(text)) break
  }
  return null
}

function readLayout(screen: Screen, layout: InputLayout): AgentInput | null {
  const { rows, strongRows, cursor } = screen
  const first = firstRowOf(screen, layout)
  if (first === null || (layout.showsCursor && !cursor.isVisible)) return null
  const whole = rows.join('\n')
  if (layout.dialog?.test(whole)) return 'dialog'
  if (layout.busy?.test(whole)) return 'busy'
  const column = layout.start.exec(`${rows[first]} `)?.[0].length
  if (column === undefined || cursor.row > first) return 'draft'
  const typed = (strongRows[first] ?? '').slice(column).replace(layout.end ?? '', '')
  const isBlank = typed.trim() === '' || layout.placeholder?.test(typed)
  if (!isBlank || cursor.column > column) return 'draft'
  if (cursor.column < column) return null
  if (layout.needsPlaceholder && (rows[first] ?? '').length <= column) return 'draft'
  const below = rows.slice(first + 1)
  if (layout.below.test(below.join('\n'))) return 'empty'
  return below[0] && layout.furtherRow.test(below[0]) ? 'draft' : null
}

/** @param layouts one for each interface that the agent has */
export function inputReader(...layouts: InputLayout[]): (screen: Screen) => AgentInput | null {
  return (screen) => {
    // Every agent's editor asks for bracketed paste before it draws.
    if (!screen.takesPaste) return null
    for (const layout of layouts) {
      const input = readLayout(screen, layout)
      if (input) return input
    }
    return KEY_HINT.test(screen.rows.slice(screen.cursor.row).join('\n')) ? 'dialog' : null
  }
}
