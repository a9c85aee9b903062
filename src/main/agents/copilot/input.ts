// Copilot's input: a bar at the left of a shaded band, which may be beside the sidebar.
import { inputReader } from '../kit/input-reader'

export const readInput = inputReader({
  start: /^(.*│)?┃ /,
  furtherRow: /^(.*│)?┃/,
  needsFocus: true,
  above: /╻▄+$/,
  below: /^(.*│)?╹▀/,
  showsCursor: true,
  isDialog: ({ below }) => below.includes('any key close'),
})
