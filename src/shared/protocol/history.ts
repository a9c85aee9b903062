// Past conversations, as a host lists them. history-schemas.ts describes each field.
import type * as z from 'zod'
import type * as schemas from './history-schemas'
import type { Pane } from './pane'

export type SessionSummary = z.infer<typeof schemas.sessionSchema>
export type HistoryAction = keyof SessionSummary['refusals']
export type SessionKey = z.infer<typeof schemas.sessionKeySchema>
export type SessionList = z.infer<typeof schemas.sessionListSchema>
export type UnknownFile = NonNullable<SessionList['unknown']>['files'][number]
export type TranscriptPage = z.infer<typeof schemas.pageSchema>
export type TranscriptEntry = TranscriptPage['entries'][number]
export type AskResult = z.infer<typeof schemas.answerSchema>
export type OutsideAgent = z.infer<typeof schemas.outsideAgentSchema>

/** How long a delete can be undone. */
export const TRASH_DAYS = 7
export const MAX_LISTED = 100_000
export const MAX_PROMPT_BYTES = 8 * 1024 * 1024

export function keyOf({ agent, store, id }: SessionKey): SessionKey {
  return { agent, store, id }
}

export function idsOf(session: Pick<SessionSummary, 'id' | 'earlierIds'>): string[] {
  return [...session.earlierIds, session.id]
}

/** Those with this id, or else those whose id starts so or that have this title. */
export function sessionsNamed(sessions: SessionSummary[], name: string): SessionSummary[] {
  const exact = sessions.filter((one) => idsOf(one).includes(name))
  const folded = (title: string): string => title.normalize('NFC').toLowerCase()
  const isNamed = (one: SessionSummary): boolean =>
    idsOf(one).some((id) => id.startsWith(name)) || folded(one.title) === folded(name)
  return exact.length > 0 ? exact : sessions.filter(isNamed)
}

/** The best match first, or else pinned sessions and then the latest. */
export function compareSessions(a: SessionSummary, b: SessionSummary): number {
  if (a.score !== undefined && b.score !== undefined && a.score !== b.score)
    return b.score - a.score
  return Number(b.pinned) - Number(a.pinned) || Date.parse(b.updatedAt) - Date.parse(a.updatedAt)
}

export function isInFolder(path: string | null, folder: string): boolean {
  const base = folder.replace(/[\\/]$/, '')
  return path?.startsWith(base) ? /^([\\/]|$)/.test(path.slice(base.length)) : false
}

/** The pane whose record is this conversation; a running one before a sleeping one. */
export function paneOfSession(panes: Pane[], session: SessionSummary): Pane | undefined {
  const holders = panes.filter(
    ({ host, agent, sessionId }) =>
      host === session.host && agent === session.agent && idsOf(session).includes(sessionId ?? ''),
  )
  return holders.find(({ status }) => status !== 'asleep') ?? holders[0]
}
