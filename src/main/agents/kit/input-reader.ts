// Reads an agent's input from its screen. It starts at the cursor, since an input that is shown
// anywhere else is a picture of the past: a saved screen, or an earlier prompt.
import type { AgentInput, Screen } from '../input-contract'

/** The screen, cut at the input's first row. */
interface Around {
  above: string
  row: string
  below: string
}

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
  /** Text that may be a suggestion, though it is not faint. */
  suggestion?: RegExp
  /** The input has the terminal's own cursor, and not a drawn one. */
  showsCursor?: boolean
  /** The agent asks for focus reports, and has no cursor in its input while it lacks the focus. */
  needsFocus?: boolean
  /** The input is there, but its keys go to something else. */
  isDialog?(around: Around): boolean
  /** The input is there, but does not take a prompt yet. */
  isBusy?(around: Around): boolean
}

/** What dialogs say about their keys. */
const KEY_HINT =
  /\b(enter|esc)\b:?( to)? (select|confirm|cancel|choose|close|continue|back|go back)|↑\/?↓/i

/** A row has lost the spaces at its end, which may be those before an empty input. */
const padded = (row = ''): string => `${row}  `

function firstRowOf({ rows, cursor }: Screen, layout: InputLayout): number | null {
  for (let row = cursor.row; row >= 0; row--) {
    const text = padded(rows[row])
    const isStart = layout.start.test(text) || layout.otherMode?.test(text)
    if (isStart && (layout.above?.test(rows.slice(0, row).join('\n')) ?? true)) return row
    if (!layout.furtherRow.test(text)) break
  }
  return null
}

/** What the cursor's row holds, when the cursor is where the text begins. */
function readText({ rows, strongRows, cursor }: Screen, layout: InputLayout): AgentInput {
  const textOf = (row = ''): string =>
    row
      .slice(cursor.column)
      .replace(layout.end ?? '', '')
      .trimEnd()
  const [shown, strong] = [textOf(rows[cursor.row]), textOf(strongRows[cursor.row])]
  if (shown === '') return layout.needsPlaceholder ? 'draft' : 'empty'
  // A drawn cursor makes the first letter of a faint placeholder strong.
  const isFaint = strong.length <= (cursor.isVisible ? 0 : 1) && shown.length > strong.length
  if (isFaint || layout.placeholder?.test(shown)) return 'empty'
  return layout.suggestion?.test(shown) ? 'suggestion' : 'draft'
}

function readLayout(screen: Screen, layout: InputLayout): AgentInput | null {
  const { rows, cursor } = screen
  const first = firstRowOf(screen, layout)
  if (first === null || (layout.showsCursor && !cursor.isVisible)) return null
  const around = {
    above: rows.slice(0, first).join('\n'),
    row: padded(rows[first]),
    below: rows.slice(first + 1).join('\n'),
  }
  if (layout.isDialog?.(around)) return 'dialog'
  if (layout.isBusy?.(around)) return 'busy'
  const column = layout.start.exec(around.row)?.[0].length
  if (column === undefined || cursor.row > first || cursor.column > column) return 'draft'
  if (cursor.column < column) return null
  const input = readText(screen, layout)
  if (input === 'draft' || layout.below.test(around.below)) return input
  const next = rows[first + 1]
  return next && layout.furtherRow.test(padded(next)) ? 'draft' : null
}

function isUnfocused({ rows, cursor }: Screen, { needsFocus, start }: InputLayout): boolean {
  return Boolean(needsFocus) && !cursor.isVisible && rows.some((row) => start.test(padded(row)))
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
    if (KEY_HINT.test(screen.rows.slice(screen.cursor.row).join('\n'))) return 'dialog'
    return layouts.some((layout) => isUnfocused(screen, layout)) ? 'unfocused' : null
  }
}
