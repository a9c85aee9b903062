// Past conversations, as a host lists them and a client shows them.
import type { Pane } from './pane'

/** What a host lists in its handshake for each part of History. */
export const HISTORY_CAPABILITIES = {
  read: 'history.read.v1',
  search: 'history.search.v1',
  resume: 'history.resume.v1',
  rename: 'history.rename.v1',
  pin: 'history.pin.v1',
  delete: 'history.delete.v1',
  ask: 'history.ask.v1',
  adopt: 'history.adopt.v1',
} as const

export type HistoryAction = keyof typeof HISTORY_CAPABILITIES

/** How long a delete can be undone. */
export const TRASH_DAYS = 7
export const MAX_LISTED = 100_000
export const MAX_PROMPT_BYTES = 8 * 1024 * 1024

/** Names a session on its host. The same id can be in two stores. */
export interface SessionKey {
  agent: string
  store: string
  id: string
}

interface SessionMatch {
  /** The transcript that has the match: the session's own, or a child's. */
  id: string
  /** Where to open it. Null when only the title matched. */
  position: number | null
  /** The start and end of each matching part of `snippet`. */
  ranges: [number, number][]
}

export interface SessionSummary extends SessionKey {
  host: string
  /** A `memory` is a file of notes that the agent keeps. Only a search lists it. */
  kind: 'session' | 'memory'
  /** The ids that the conversation had before a compression, oldest first. */
  earlierIds: string[]
  title: string
  cwd: string | null
  /** ISO 8601, in UTC. */
  updatedAt: string
  pinned: boolean
  /** The agent's own copy is gone. Reprise's is put back before a resume. */
  onlyKept: boolean
  /** Why each of these cannot be done to it. */
  refusals: Partial<Record<HistoryAction, string>>
  /** Subagents, delegates and side chats. */
  children: SessionSummary[]
  snippet?: string
  match?: SessionMatch
  /** Orders search results, highest first. */
  score?: number
}

export interface SessionList {
  sessions: SessionSummary[]
  /** There are more than the limit. */
  hasMore: boolean
  /** Set while transcripts are still to be read, so that the list may lack some. */
  indexing: { done: number; total: number } | null
  /** Each store or transcript that could not be read, with the cause. */
  problems: string[]
  /** Set when the host is out of reach: the list is the one last seen, at `at`. */
  stale: { at: number | null; reason: string } | null
  /** Give it back as `unless` to hear nothing while the list stays the same. */
  digest: string
}

export const ENTRY_ROLES = ['user', 'assistant', 'tool', 'note'] as const

export interface TranscriptEntry {
  /** A `tool` entry is a call or its result; a `note` is about the conversation, not part of it. */
  role: (typeof ENTRY_ROLES)[number]
  text: string
  /** Set on a call. */
  tool?: string
  /** ISO 8601; null where the transcript has no usable time. */
  at: string | null
  /** Rises through the transcript. Entries from one line share it. */
  position: number
  /** How many characters of `text` were left out. */
  clipped?: number
}

export interface TranscriptPage {
  entries: TranscriptEntry[]
  /** Where this page starts, if there is more before it. */
  before: number | null
  /** Where the next page starts, if there is one. */
  after: number | null
}

export interface AskResult {
  sessionId: string
  cwd: string
  text: string
  warnings: string[]
}

/** An agent that is running in some other terminal. */
export interface OutsideAgent {
  pid: number
  host: string
  agent: string
  sessionId: string | null
  title: string | null
  cwd: string | null
  /** With secrets masked. Null where the system does not tell for certain. */
  argv: string[] | null
  status: 'idle' | 'working' | 'unknown'
  /** Why it cannot be moved into a pane now. */
  refusal: string | null
}

export function keyOf({ agent, store, id }: SessionKey): SessionKey {
  return { agent, store, id }
}

export function idsOf(session: SessionSummary): string[] {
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

export function lacksCapability(
  host: string,
  capabilities: string[],
  action: HistoryAction,
): string | null {
  if (capabilities.includes(HISTORY_CAPABILITIES[action])) return null
  return `Reprise on ${host} is too old to ${action} sessions. Update that host.`
}
