// What has happened between two states of a host, as scripts are told it. Pure.
import type { Pane, Question, Turn } from '../../../shared/protocol/pane'
import type { Hold } from '../../../shared/protocol/queue-schemas'
import type { RemoteInfo } from '../../../shared/protocol/remote'
import type { HostState } from '../../../shared/protocol/state'

export type WatchedState = Pick<HostState, 'panes' | 'remotes'>

type Attention = NonNullable<Pane['attention']>

type PaneNews =
  | { type: 'opened'; cwd: string; status: Pane['status'] }
  | { type: 'closed' }
  | { type: 'status'; status: Pane['status']; previous: Pane['status'] }
  | ({ type: 'turn' } & Pick<Turn, 'turn' | 'outcome' | 'sessionId' | 'failure'>)
  | { type: 'question'; question: Question }
  | ({ type: 'attention' } & Omit<Attention, 'at'>)
  | ({ type: 'restore' } & Pick<Pane['restore'], 'state' | 'reason' | 'message'>)
  | ({ type: 'held' } & Pick<Hold, 'reason' | 'message'>)

type OfPane = { pane: string } & Pick<Pane, 'name' | 'title' | 'agent'>
type LinkNews = { type: 'link'; state: 'up' | 'down'; message: string | null }

export type ScriptEvent = { at: number; host: string } & ((OfPane & PaneNews) | LinkNews)

/** In epoch milliseconds. */
export interface Times {
  now: number
  /** When the watching began. */
  start: number
}

function paneEvent(
  { id, host, name, title, agent }: Pane,
  news: PaneNews,
  at: number,
): ScriptEvent {
  return Object.assign({ type: news.type, at, host, pane: id, name, title, agent }, news)
}

export function turnEvent(pane: Pane, ended: Omit<Turn, 'prompt'>): ScriptEvent {
  const { turn, outcome, sessionId, failure, at } = ended
  return paneEvent(
    pane,
    { type: 'turn', turn, outcome, sessionId, ...(failure && { failure }) },
    at,
  )
}

/** A question has its own event, and a sleeping agent that is given a prompt is about to be woken. */
function holdToTell({ queue }: Pane): Hold | null {
  const hold = queue?.hold
  return hold?.needsUser && hold.reason !== 'question' && hold.reason !== 'asleep' ? hold : null
}

function questionNews({ question }: Pane): PaneNews | null {
  return question ? { type: 'question', question } : null
}

function attentionNews({ attention }: Pane): PaneNews | null {
  if (!attention) return null
  const { at: _at, ...asked } = attention
  return { type: 'attention', ...asked }
}

function changes(before: Pane, after: Pane): (PaneNews | null | false)[] {
  const { status, attention, restore } = after
  const { state, reason, message } = restore
  const hold = holdToTell(after)
  const isSameAttention =
    attention?.at === before.attention?.at && attention?.kind === before.attention?.kind
  const isSameRestore = state === before.restore.state && reason === before.restore.reason
  return [
    !isSameRestore && { type: 'restore', state, reason, message },
    status !== before.status && { type: 'status', status, previous: before.status },
    after.question?.id !== before.question?.id && questionNews(after),
    !isSameAttention && attentionNews(after),
    hold &&
      hold.reason !== holdToTell(before)?.reason && {
        type: 'held',
        reason: hold.reason,
        message: hold.message,
      },
  ]
}

/** With no earlier view to compare with, only what has a time of its own is known to be new. */
function arisenSince(pane: Pane, start: number): (PaneNews | null | false)[] {
  return [
    pane.since >= start && questionNews(pane),
    pane.attention && pane.attention.at >= start && attentionNews(pane),
  ]
}

function newsOf(before: Pane | undefined, after: Pane, start: number): PaneNews[] {
  const news: (PaneNews | null | false)[] = [
    !before && { type: 'opened', cwd: after.cwd, status: after.status },
  ]
  if (!after.offline)
    news.push(...(before && !before.offline ? changes(before, after) : arisenSince(after, start)))
  return news.filter((one) => one !== null && one !== false)
}

function linkEvents(before: RemoteInfo[], after: RemoteInfo[], at: number): ScriptEvent[] {
  const isUp = (remote: RemoteInfo | undefined): boolean =>
    remote?.state === 'connected' || remote?.state === 'updating'
  return [...new Set([...before, ...after].map(({ name }) => name))].flatMap(
    (host): ScriptEvent[] => {
      const [was, is] = [before, after].map((remotes) => remotes.find(({ name }) => name === host))
      if (isUp(was) === isUp(is)) return []
      return [
        { type: 'link', at, host, state: isUp(is) ? 'up' : 'down', message: is?.message ?? null },
      ]
    },
  )
}

/**
 * The state to compare the next with. An offline pane stays as it was last seen in reach, so that
 * what the lost link lays over it is no news, and what happened meanwhile is.
 */
export function asLastSeen(before: WatchedState, { panes, remotes }: WatchedState): WatchedState {
  const seen = Object.values(panes).map((pane) => [
    pane.id,
    pane.offline ? (before.panes[pane.id] ?? pane) : pane,
  ])
  return { panes: Object.fromEntries(seen), remotes }
}

/** All but the ends of turns, since a state shows only each pane's last. See `TurnFollower`. */
export function eventsBetween(
  before: WatchedState,
  after: WatchedState,
  { now, start }: Times,
): ScriptEvent[] {
  const changed = Object.values(after.panes).filter((pane) => pane !== before.panes[pane.id])
  const closed = Object.values(before.panes).filter(({ id }) => !after.panes[id])
  return [
    ...linkEvents(before.remotes, after.remotes, now),
    ...changed.flatMap((pane) =>
      newsOf(before.panes[pane.id], pane, start).map((news) => paneEvent(pane, news, now)),
    ),
    ...closed.map((pane) => paneEvent(pane, { type: 'closed' }, now)),
  ]
}
