// OMP's input: the last row of the screen, under the status line.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^╰─ /,
  furtherRow: /^( {3}|\s*$)/,
  below: /^\n*$/,
  showsCursor: true,
})
