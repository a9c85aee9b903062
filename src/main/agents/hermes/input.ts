// The inputs of Hermes's two interfaces. A profile's name goes before the prompt sign.
import { type InputLayout, inputReader } from '../kit/input-reader'

const TUI: InputLayout = {
  start: /^ ([\w-]+ )?❯ /,
  otherMode: /^ \$ /,
  furtherRow: /^( {3}|\s*$)/,
  showsCursor: true,
  // The status bar can be moved below the input.
  below: /^( ─ .*)?\n*$/,
  busy: /^ ─ (summoning|forging|resuming|setup required)|❯ Ctrl\+C to interrupt…$/m,
}

const CLASSIC: InputLayout = {
  start: /^([\w-]+ )?❯ /,
  // A sign in front tells that Hermes works, or asks a question.
  otherMode: /^[^\w\s─│╭╰]+ (❯ )?/u,
  furtherRow: /^(?!─)/,
  above: /^─+$(?!\n)/m,
  // A narrow pane has no lower rule.
  below: /^(─+(\n|$)|\n*$)/,
  // The model picker leaves the input as it is.
  dialog: /^╭─ ⚙ |^─+\n(⚠|\?|✎|🔐|🔑)/mu,
  busy: /^─+\n[⚕⠀-⣿] /m,
}

export const readInput = inputReader(TUI, CLASSIC)
