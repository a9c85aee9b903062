// Reads the parts that agents' permission dialogs have in common from the rows of a screen.
import type { Dialog } from '../question-contract'

const CHOICE = /^\s*(?:[❯›▸>]\s)?\s*(\d)\. (.*)$/
/** A shorter part of a command could be a part of any other. */
const TELLING_LENGTH = 20

/** Text as it compares, however it was wrapped or indented. */
export function squashed(text: string | string[]): string {
  return [text].flat().join('').replace(/\s/g, '')
}

export interface Choices {
  /** The row of the first choice. */
  top: number
  /** In order from 1, each with the rows that it wraps onto. */
  labels: string[]
}

/** The last list in these rows that is numbered from 1. A blank row ends it. */
export function lastChoices(rows: string[]): Choices | null {
  const top = rows.findLastIndex((row) => CHOICE.exec(row)?.[1] === '1')
  if (top < 0) return null
  const labels: string[] = []
  for (const row of rows.slice(top)) {
    if (row.trim() === '') break
    const [, number, label = ''] = CHOICE.exec(row) ?? []
    labels.push(Number(number) === labels.length + 1 ? label : `${labels.pop()} ${row.trim()}`)
  }
  return { top, labels: labels.map((label) => label.trim()) }
}

/** The digits of the choices with these labels. */
export function keysFor({ labels }: Choices, allow: RegExp, deny: RegExp): Dialog['keys'] {
  const [yes, no] = [allow, deny].map((label) => labels.findIndex((one) => label.test(one)) + 1)
  return yes && no ? { allow: String(yes), deny: String(no) } : null
}

/** @param part which part of a command the rows hold, where the dialog has no room for all of it */
export function isCommand(
  command: string | null,
  rows: string[],
  part: 'whole' | 'start' | 'end',
): boolean {
  const [wanted, shown] = [squashed(command ?? ''), squashed(rows)]
  if (wanted === shown) return shown !== ''
  if (part === 'whole' || shown.length < TELLING_LENGTH) return false
  return part === 'start' ? wanted.startsWith(shown) : wanted.endsWith(shown)
}

/** The last part of a path of any system. */
export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path
}
