// Finds how a turn ended in an agent's JSON Lines log, for the endings that no hook reports.
import * as z from 'zod'
import type { TurnFailure, TurnOutcome } from '../../../shared/protocol/pane'
import type { TurnSpan } from '../descriptor'
import { failureFrom } from './failures'
import { unlessMissing } from './files'
import { lastEntries } from './json-lines'
import type { Fields } from './loose-json'

const AnyLine = z.record(z.string(), z.unknown())

/** The lines near the end of a log, oldest first. A log that is not there has none. */
export function lastLines(log: string): Fields[] {
  return unlessMissing(() => lastEntries(log, AnyLine)) ?? []
}

/** In epoch milliseconds. NaN for a line with no time, so every comparison with it is false. */
export function timeOf({ timestamp, time }: Fields): number {
  if (typeof time === 'number') return time
  return typeof timestamp === 'string' ? Date.parse(timestamp) : Number.NaN
}

export function linesOf(logs: string[], { startedAt, nextStartedAt }: TurnSpan): Fields[] {
  const isInTurn = (line: Fields): boolean =>
    timeOf(line) >= startedAt && timeOf(line) < (nextStartedAt ?? Number.POSITIVE_INFINITY)
  return logs.flatMap(lastLines).filter(isInTurn)
}

/**
 * The outcome that the turn's last telling line gives.
 * @param outcomeOf undefined for a line that tells nothing; null for one that shows the turn going
 *   on, which cancels an earlier error
 */
export function loggedOutcome(
  logs: string[],
  turn: TurnSpan,
  outcomeOf: (line: Fields) => TurnOutcome | null | undefined,
): TurnOutcome | null {
  const outcomes = linesOf(logs, turn).map(outcomeOf)
  return outcomes.findLast((outcome) => outcome !== undefined) ?? null
}

/**
 * For an agent that logs the end of every turn. A turn with no end before the next prompt was joined
 * by that prompt. Nothing stopped it, so it counts as finished.
 */
export function loggedEnding(
  log: string,
  turn: TurnSpan,
  endingOf: (line: Fields) => TurnOutcome | undefined,
): TurnOutcome | null {
  const endings = linesOf([log], turn).map(endingOf)
  const wasJoined = turn.nextStartedAt !== null && endings.length > 0
  return endings.findLast(Boolean) ?? (wasJoined ? 'finished' : null)
}

/** @param errorIn the text of the error that a line records, if it is such a line */
export function loggedFailure(
  logs: string[],
  turn: TurnSpan,
  errorIn: (line: Fields) => unknown,
): TurnFailure | undefined {
  const line = linesOf(logs, turn).findLast(errorIn)
  return line && failureFrom(errorIn(line), { at: timeOf(line) })
}
