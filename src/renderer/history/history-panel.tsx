import './history.css'
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { compareSessions } from '../../shared/protocol/history'
import { hostNames } from '../host/selectors'
import { useHost, useHostStore } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { isCovering, uncover } from '../ui/cover'
import { FilterBar } from './filter-bar'
import {
  followHost,
  type ListRequest,
  openReader,
  PAGE_OF_SESSIONS,
  setFilters,
  useHistory,
} from './history-store'
import { HostRemarks } from './host-remarks'
import { SessionList } from './session-list'

/** A search's first results come sooner when fewer are asked for. */
const FIRST_RESULTS = 40

function useRequest(): { hosts: string[]; request: ListRequest } {
  const { query, agent, host, workspaceId, limit } = useHistory(
    useShallow(({ query, agent, host, workspaceId, limit }) => ({
      query: query.trim(),
      agent,
      host,
      workspaceId,
      limit,
    })),
  )
  const workspace = useHost(({ layout }) => layout.workspaces.find(({ id }) => id === workspaceId))
  const hosts = useHost(
    useShallow((state) => {
      const all = hostNames(state)
      // A filter on a host that has since been removed shows as unset.
      const chosen = host && all.includes(host) ? [host] : all
      return chosen.filter((one) => !workspace || one === workspace.host)
    }),
  )
  const folder = workspace?.cwd
  const request = useMemo(
    () => ({
      query: query || undefined,
      agent: agent ?? undefined,
      folder,
      limit: query && limit === PAGE_OF_SESSIONS ? FIRST_RESULTS : limit,
    }),
    [query, agent, folder, limit],
  )
  return { hosts, request }
}

function emptyWords(
  { query, agent, folder }: ListRequest,
  state: 'waiting' | 'partial' | 'whole',
): string {
  if (state === 'waiting') return query ? 'Searching…' : 'Looking for sessions…'
  if (state === 'partial') return 'Nothing so far. Not everything could be read.'
  if (query) return `No session has “${query}”.`
  return agent || folder
    ? 'No session fits these filters.'
    : 'Your conversations with agents are listed here, wherever you started them.'
}

export function HistoryPanel(): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const { hosts, request } = useRequest()
  const { query, answers, changes, focusRequests } = useHistory(
    useShallow(({ query, answers, changes, focusRequests }) => ({
      query,
      answers,
      changes,
      focusRequests,
    })),
  )
  const client = useHostStore((store) => store.client)
  useEffect(() => {
    const stops = client && changes >= 0 ? hosts.map((host) => followHost(host, request)) : []
    return () => {
      for (const stop of stops) stop()
    }
  }, [client, hosts, request, changes])
  useEffect(() => {
    if (focusRequests > 0) field.current?.select()
  }, [focusRequests])

  const shown = hosts.map((host) => answers[host])
  const sessions = useMemo(
    () => hosts.flatMap((host) => answers[host]?.list?.sessions ?? []).sort(compareSessions),
    [hosts, answers],
  )
  const isWaiting = shown.some(
    (answer) => answer?.to !== JSON.stringify(request) || answer.list?.indexing,
  )
  const isPartial = shown.some(
    (answer) =>
      !answer?.list ||
      answer.list.stale ||
      answer.list.problems.length > 0 ||
      answer.list.unknown?.count,
  )

  const onFieldKey = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Enter' && sessions[0]) openReader(sessions[0])
    if (event.key !== 'Escape') return
    event.preventDefault()
    event.stopPropagation()
    if (isCovering()) uncover()
    else if (query) setFilters({ query: '' })
    else {
      event.currentTarget.blur()
      focusTerminalIfFree()
    }
  }
  return (
    <search
      className="history"
      onKeyDown={arrowKeysAmong('.history-search, [data-session-stop]', 'vertical')}
    >
      <input
        ref={field}
        className="field history-search"
        type="search"
        aria-label="Search sessions"
        placeholder="Search every conversation"
        maxLength={1000}
        value={query}
        onChange={(event) => setFilters({ query: event.target.value })}
        onKeyDown={onFieldKey}
      />
      <FilterBar />
      <div className="history-remarks">
        {hosts.map((host) => (
          <HostRemarks key={host} host={host} answer={answers[host]} />
        ))}
      </div>
      {sessions.length === 0 ? (
        <p className="sidebar-empty">
          {emptyWords(request, isWaiting ? 'waiting' : isPartial ? 'partial' : 'whole')}
        </p>
      ) : (
        <SessionList
          key={JSON.stringify([hosts, request.query, request.agent, request.folder])}
          sessions={sessions}
          hasMore={!isWaiting && shown.some((answer) => answer?.list?.hasMore)}
        />
      )}
    </search>
  )
}
