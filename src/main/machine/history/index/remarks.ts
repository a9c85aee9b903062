// What a list says of the sessions that were asked for, and that it lacks in whole or in part.
import type { SessionSummary, UnknownFile } from '../../../../shared/protocol/history'

/** A shorter name would be found in many paths by chance. */
const MIN_ID_LENGTH = 8

export function cutsAmong(sessions: SessionSummary[]): string[] {
  return sessions
    .flatMap((session) => [session, ...session.children])
    .filter(({ isCut }) => isCut)
    .map(
      ({ id }) =>
        `Session ${id} is cut short: its compressed file breaks off, and all after that is missing.`,
    )
}

/** Agents put a session's id in its transcript's path. */
export function unreadFilesNamed(unknown: UnknownFile[], named: string): string[] {
  return unknown
    .filter(({ path }) => named.length >= MIN_ID_LENGTH && path.includes(named))
    .map(
      ({ path }) =>
        `${path} may be that session, but is damaged, hidden by a second file, or in an unknown format.`,
    )
}
