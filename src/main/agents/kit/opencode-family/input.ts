// OpenCode's input: a bar down the left, from a blank row above the text to the row with the model.
import { inputReader } from '../input-reader'

/** In a wide pane, the sidebar is far to the right in the same rows. */
const SIDEBAR = / {20}.*$/

export const readInput = inputReader({
  start: /^ *┃ {2}/,
  furtherRow: /^ *┃/,
  above: /(^|(^|\n)(?! *┃).*\n) *┃( {20}.*)?$/,
  below: /^ *┃( {20}.*)?\n *┃ {2}(?!Shell)\S.*\n( *┃.*\n)? *╹/,
  end: SIDEBAR,
  placeholder: /^Ask anything/,
  showsCursor: true,
  // Earlier prompts have the same bar, and a dialog's cursor can be in their rows.
  isDialog: ({ below }) => !/^( *┃.*\n)+ *╹/.test(below),
})
