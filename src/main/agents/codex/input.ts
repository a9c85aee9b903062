// Codex's input: a prompt sign and a faint placeholder, with a blank row and a footer below.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^[›»] /,
  otherMode: /^! /,
  furtherRow: /^( {2}|\s*$)/,
  // A menu marks its choice with the same sign, and hides the cursor.
  showsCursor: true,
  below: /^(\n.*){1,3}\n*$/,
  needsPlaceholder: true,
  dialog: /^ +reverse-i-search:/m,
  // The input is drawn before the questions about trust and updates.
  busy: />_ OpenAI Codex.*\n+[│ ]*(model: +)?loading/,
})
