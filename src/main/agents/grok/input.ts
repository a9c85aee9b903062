// Grok's input: a prompt sign in a box. The cursor is hidden while keys go elsewhere.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^ *│ ❯ /,
  otherMode: /^ *│ [!#] /,
  furtherRow: /^ *│/,
  above: /╭─.*╮$/,
  below: /^ *╰─/,
  end: /│$/,
  showsCursor: true,
})
