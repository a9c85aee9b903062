// Codex's input: a prompt sign and a faint placeholder, with a blank row and a footer below.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^› /,
  otherMode: /^! /,
  furtherRow: /^ {2}/,
  // A menu marks its choice with the same sign, and hides the cursor.
  showsCursor: true,
  below: /^(\n.*){1,3}\n*$/,
  needsPlaceholder: true,
  // A side chat is not the pane's conversation.
  isDialog: ({ row, below }) =>
    /Ask a follow-up question\s*$/.test(row) || /^ +reverse-i-search:/m.test(below),
  // The input is drawn before the questions about trust and updates.
  isBusy: ({ above }) => /^[│ ]+>_ OpenAI Codex.*\n+[│ \n]+(model: +)?loading\b/m.test(above),
})
