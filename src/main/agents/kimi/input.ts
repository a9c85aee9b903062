// Kimi Code's input: a prompt sign in a box.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^ *│ > /,
  otherMode: /^ *│ ! /,
  furtherRow: /^ *│/,
  above: /╭.*╮$/,
  below: /^ *╰─/,
  end: /│$/,
})
