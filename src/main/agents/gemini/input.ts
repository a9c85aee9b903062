// Gemini CLI's input: a prompt sign in a shaded band, or between rules. With approvals off the sign is a star.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^ [>*] /,
  otherMode: /^ ! /,
  furtherRow: /^( {3}|\s*$)/,
  needsFocus: true,
  above: /(^|\n)[▄─]+$/,
  // A narrow pane wraps the placeholder.
  below: /^(.*\n){0,3}[▀─]+(\n|$)/,
  placeholder: /^ {2}(Type your|Press '(Esc|i)')/,
  needsPlaceholder: true,
})
