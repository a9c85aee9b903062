// Pi's input: bare text between two rules.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^(?!─)/,
  furtherRow: /^(?!─)/,
  above: /(^|\n)─.*─$/,
  below: /^─+(\n|$)/,
  // A menu is between the same rules, and has a blank row on each side of its heading.
  isDialog: ({ row, below }) => row.trim() === '' && /^((?!─).+\n)+\n/.test(below),
})
