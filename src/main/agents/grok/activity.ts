// No hook tells of an answered question, or of a prompt that Ctrl+C took back. Grok's logs do.
import { join } from 'node:path'
import type { TurnOutcome } from '../../../shared/protocol/pane'
import type { AgentStatus, Environment, SessionRef, TurnSpan } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { lastLines } from '../kit/turn-log'
import { folderOf, locate } from './folders'

interface Change {
  /** In epoch milliseconds. */
  at: number
  status: AgentStatus
  outcome?: TurnOutcome
  startsTurn?: boolean
}

const OUTCOMES = new Map<unknown, TurnOutcome>([
  ['completed', 'finished'],
  ['error', 'failed'],
  ['cancelled', 'interrupted'],
])

export const timeOf = ({ ts }: Fields): number => Date.parse(String(ts))

/** The end of the log that all of a store's processes write to. */
export function sharedLog(store: string): Fields[] {
  return lastLines(join(store, 'logs', 'unified.jsonl'))
}

function changeIn(event: Fields): Change | [] {
  const at = timeOf(event)
  switch (event.type) {
    case 'turn_started':
      return { at, status: 'working', startsTurn: true }
    case 'permission_resolved':
      return { at, status: 'working' }
    case 'turn_ended':
      return { at, status: 'idle', outcome: OUTCOMES.get(event.outcome) }
    default:
      return []
  }
}

/** The session's latest changes, oldest first. */
export function changesOf(session: LocatedSession): Change[] {
  const folder = folderOf(session)
  const events = folder ? lastLines(join(folder, 'events.jsonl')) : []
  const takenBack = sharedLog(session.store)
    .filter(({ sid, ctx }) => sid === session.id && fieldsOf(ctx).rewind_disposition === 'rewound')
    .map((line): Change => ({ at: timeOf(line), status: 'idle', outcome: 'interrupted' }))
  return [...events.flatMap(changeIn), ...takenBack].sort((a, b) => a.at - b.at)
}

export function observeStatus(
  session: SessionRef,
  env: Environment,
  since: number,
): AgentStatus | null {
  const last = changesOf(locate(session, env)).at(-1)
  return last && last.at >= since ? last.status : null
}

export function observeOutcome(
  session: SessionRef,
  env: Environment,
  { startedAt, nextStartedAt }: TurnSpan,
): TurnOutcome | null {
  const ending = changesOf(locate(session, env)).find(
    ({ at, outcome }) => outcome && at >= startedAt && at < (nextStartedAt ?? Infinity),
  )
  return ending?.outcome ?? null
}
