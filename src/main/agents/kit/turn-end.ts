// Finds where a turn of the ledger ends in a transcript. Marks cannot tell: two turns may share one.
import { maskSecretsIn } from '../../base/secrets'
import type { Reading, TurnToFind } from '../history-contract'
import { timeOf } from './times'

const COMPARED_LENGTH = 200
/** An agent may date a prompt by when it saves it, which can be just after the turn's last hook. */
const LATE_WRITE_MS = 5000

function squeezed(text: string): string {
  return text.replace(/\s/g, '')
}

function promptIn(reading: Reading | null): string | null {
  const typed = reading?.entries?.filter(({ role, isAside }) => role === 'user' && !isAside) ?? []
  return typed.length > 0 ? typed.map(({ text }) => text).join('\n') : null
}

/**
 * @param readings what each line or row of the transcript says, in order
 * @returns the index of the turn's prompt, and that of the first line of a later turn, or else the
 * number of lines. Null when the transcript does not have the turn.
 */
export function findTurn(
  readings: (Reading | null)[],
  turn: TurnToFind,
): { start: number; end: number } | null {
  const prompts = readings.flatMap((reading, index) => {
    const text = promptIn(reading)
    return text === null ? [] : { index, text, at: timeOf(reading?.time) ?? 0 }
  })
  const wanted = squeezed(turn.prompt ?? '').slice(0, COMPARED_LENGTH)
  const recent = prompts.filter(({ at }) => turn.prompt === null || at >= turn.notBefore)
  const alike = recent.filter(({ text }) => squeezed(maskSecretsIn(text)).includes(wanted))
  const own =
    alike.findLast(({ at }) => at <= turn.endedAt) ??
    alike.find(({ at }) => at <= turn.endedAt + LATE_WRITE_MS)
  if (!own) return null

  const isLater = (reading: Reading | null): boolean =>
    promptIn(reading) !== null ||
    (turn.isNextUnprompted &&
      Boolean(reading?.entries?.length) &&
      (timeOf(reading?.time) ?? 0) > turn.endedAt)
  const end = readings.findIndex((reading, index) => index > own.index && isLater(reading))
  return { start: own.index, end: end < 0 ? readings.length : end }
}
