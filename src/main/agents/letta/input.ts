// Letta's input: a prompt sign between two rules. The terminal's cursor stays below the footer.
import type { AgentInput, Screen } from '../input-contract'
import { inputReader } from '../kit/input-reader'

const TEXT_COLUMN = 2
/** From the last row of the input down to the cursor. */
const FOOTER = /^─+\n([^─\n].*\n)+\n?$/

const read = inputReader({
  start: /^› /,
  otherMode: /^! /,
  furtherRow: /^ {2}/,
  above: /(^|\n)─+$/,
  below: /^─+\n/,
  // These hints come after a while, and are grey but not faint.
  placeholder: /^Try "[^"]+"$/,
})

export function readInput(screen: Screen): AgentInput | null {
  const { rows, cursor } = screen
  const lowerRule = rows.findLastIndex((row) => row.startsWith('─'))
  const footer = rows.slice(lowerRule, cursor.row + 1).join('\n')
  if (cursor.isVisible || lowerRule < 1 || !FOOTER.test(footer)) return null
  return read({ ...screen, cursor: { ...cursor, row: lowerRule - 1, column: TEXT_COLUMN } })
}
