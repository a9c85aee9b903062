// OMP's input: the last row of the screen, under the status line.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^╰─ /,
  furtherRow: /^( {3}|\s*$)/,
  below: /^\n*$/,
  showsCursor: true,
})

const MENU_FROM_LINES = 100

export function promptProblem(text: string): string | null {
  if (/^(\$\$?(\s|$)|[-=]>|[c.]$)/.test(text))
    return 'OMP takes "c", ".", and a text that starts with "$ ", "->" or "=>" as a command. Put a word in front.'
  return text.split('\n').length >= MENU_FROM_LINES
    ? `OMP asks what to do with a paste of ${MENU_FROM_LINES} lines. Put the text in a file, and name that.`
    : null
}
