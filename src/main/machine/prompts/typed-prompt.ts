// A prompt as it is typed into an agent's editor, and as it then shows there.
import type { Screen } from '../../agents/input-contract'

const TAIL_LENGTH = 16
const SHORTEST_TELLING_ROW = 8

/**
 * A last word such as `@file` or `./src` opens a list of completions, of which Enter would take one,
 * and a last `\` makes Enter a line break. A space closes both.
 */
export function asTyped(text: string): string {
  const lastWord = text.split(/\s/).at(-1) ?? ''
  return /^[$#:~]|[@/\\]/.test(lastWord) ? `${text} ` : text
}

/** True of an input that has the text, also when its first row is off a small screen. */
export function endsAtCursor({ rows, cursor }: Screen, text: string): boolean {
  const squeezed = (some: string): string => some.replace(/\s/g, '')
  const [whole, row] = [squeezed(text), squeezed(rows[cursor.row] ?? '')]
  // An input that could not grow shows its last row alone.
  if (row.length >= SHORTEST_TELLING_ROW && whole.endsWith(row)) return true
  return squeezed(rows.slice(0, cursor.row + 1).join('')).endsWith(whole.slice(-TAIL_LENGTH))
}
