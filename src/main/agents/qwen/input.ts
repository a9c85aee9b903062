// Qwen Code's input: a prompt sign between two rules. With approvals off the sign is a star.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^[>*] /,
  otherMode: /^! /,
  furtherRow: /^ {2}/,
  needsFocus: true,
  above: /(^|\n)─.*─$/,
  // A narrow pane wraps the placeholder.
  below: /^(.*\n){0,3}─+(\n|$)/,
  placeholder: /^ {2}(Type your|Press '(Esc|i)')/,
  needsPlaceholder: true,
  // After a turn it suggests a follow-up, in a colour of the theme.
  suggestion: /\S/,
})
