// Claude Code's input: a prompt sign between two rules, the upper of which may have a label.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^❯\s/,
  otherMode: /^!\s/,
  furtherRow: /^ {2}/,
  above: /(^|\n)─.*─$/,
  below: /^─+(\n|$)/,
  // The list of background sessions has the same input.
  isDialog: ({ row }) => /^❯\sdescribe a task for a new session\s*$/.test(row),
})
