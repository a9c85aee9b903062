// What the History sidebar asks of each host, and what they last answered.
import { create } from 'zustand'
import type { SessionList, SessionSummary } from '../../shared/protocol/history'
import { messageOf } from '../../shared/protocol/messages'
import { askHost } from '../host/connection'
import { cover } from '../ui/cover'

export interface Filters {
  query: string
  agent: string | null
  host: string | null
  workspaceId: string | null
  limit: number
}

export interface HostAnswer {
  /** The last one stays while the next is awaited, so that typing does not blank the list. */
  list: SessionList | null
  failure: string | null
  /** The request that it answers, as text. */
  to: string
}

export interface ListRequest {
  query?: string
  agent?: string
  folder?: string
  limit: number
}

interface HistoryStore extends Filters {
  answers: Record<string, HostAnswer>
  /** Rises when the stores must be looked at now. */
  changes: number
  /** Rises when the search field should take the focus. */
  focusRequests: number
}

export const PAGE_OF_SESSIONS = 200
const POLL_MS = 1000
const POLL_WHILE_INDEXING_MS = 300

export const useHistory = create<HistoryStore>(() => ({
  query: '',
  agent: null,
  host: null,
  workspaceId: null,
  limit: PAGE_OF_SESSIONS,
  answers: {},
  changes: 0,
  focusRequests: 0,
}))

export function setFilters(filters: Partial<Filters>): void {
  useHistory.setState({ limit: PAGE_OF_SESSIONS, ...filters })
}

export function refreshHistory(): void {
  useHistory.setState(({ changes }) => ({ changes: changes + 1 }))
}

export function identityOf({ host, agent, store, earlierIds, id }: SessionSummary): string {
  return JSON.stringify([host, agent, store, earlierIds[0] ?? id])
}

export function openReader(session: SessionSummary, id = session.match?.id ?? session.id): void {
  const match = session.match?.id === id ? session.match : undefined
  const found = match?.ranges.map((range) => session.snippet?.slice(...range) ?? '') ?? []
  cover({ reading: { session, id, position: match?.position ?? null, found } })
}

/** A host gets one request at a time, so fast typing skips to the latest query. */
const inFlight = new Map<string, Promise<unknown>>()

/** Polls one host until the returned function is called. */
export function followHost(host: string, request: ListRequest): () => void {
  const to = JSON.stringify(request)
  let isWanted = true
  let timer: number | undefined
  let last: SessionList | null = null
  const answer = (list: SessionList | null, failure: string | null): void => {
    if (!isWanted) return
    last = list
    useHistory.setState(({ answers }) => ({
      answers: { ...answers, [host]: { list, failure, to } },
    }))
  }
  const poll = async (): Promise<void> => {
    await inFlight.get(host)
    if (!isWanted) return
    if (!document.hidden) {
      const asked = askHost('history.list', { host, ...request, unless: last?.digest }).then(
        (list) => list && answer(list, null),
        (error) => answer(null, messageOf(error)),
      )
      inFlight.set(host, asked)
      await asked
    }
    if (isWanted) timer = window.setTimeout(poll, last?.indexing ? POLL_WHILE_INDEXING_MS : POLL_MS)
  }
  void poll()
  return () => {
    isWanted = false
    clearTimeout(timer)
  }
}
