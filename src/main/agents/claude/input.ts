// Claude Code's input: a prompt sign between two rules, the upper of which may have a label.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^❯\s/,
  otherMode: /^!\s/,
  furtherRow: /^( {2}|\s*$)/,
  above: /^─.*─$(?!\n)/m,
  below: /^─+(\n|$)/,
})
