// The inputs of Hermes's two interfaces. A profile's name goes before the prompt sign.
import { type InputLayout, inputReader } from '../kit/input-reader'

const LOADING = /^ ─ (summoning hermes|forging session|resuming|setup required)/m

const TUI: InputLayout = {
  start: /^ ([\w-]+ )?❯ /,
  otherMode: /^ \$ /,
  furtherRow: /^( {3}|\s*$)/,
  needsFocus: true,
  showsCursor: true,
  // The status bar can be moved below the input.
  below: /^( ─ .*)?\n*$/,
  isBusy: ({ above, row, below }) =>
    /❯ Ctrl\+C to interrupt…\s*$/.test(row) ||
    LOADING.test(`${above.split('\n').at(-1)}\n${below}`),
}

const CLASSIC: InputLayout = {
  start: /^([\w-]+ )?❯ /,
  // A sign in front tells that Hermes works, or asks a question.
  otherMode: /^[⚕⠀-⣿⚠?✎🔐🔑] /u,
  furtherRow: /^(?!─)/,
  above: /(^|\n)─+$/,
  // A narrow pane has no lower rule.
  below: /^(─+(\n|$)|\n*$)/,
  // The model picker is a box above an input that looks as it always does.
  isDialog: ({ above, row }) =>
    /^[⚠?✎🔐🔑]/u.test(row) || /(^|\n)(╭─ ⚙|│ ❯) .*\n([│╰].*\n)*\n*( ⚕.*\n)?─+$/.test(above),
  isBusy: ({ row }) => /^[⚕⠀-⣿]/.test(row),
}

export const readInput = inputReader(TUI, CLASSIC)

export function promptProblem(text: string): string | null {
  return /\{!.+?\}/.test(text)
    ? 'Hermes runs what is between "{!" and "}" as a shell command. Put a space after the "{".'
    : null
}
