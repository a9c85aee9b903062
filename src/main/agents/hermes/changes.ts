// Tells what Hermes did to a conversation from what the disk lost of it.

import type { Database } from 'better-sqlite3'
import type { Care } from '../keeping-contract'
import { columnsOf } from '../kit/sqlite'
import type { Change, Pair } from '../kit/sqlite-keeping'
import { prepared } from '../kit/sqlite-rows'
import { chainOf, familyOf } from './family'
import {
  highestIdGiven,
  type MessageRow,
  type MessageSummary,
  messageRow,
  sessionRow,
  summariesOf,
  summaryOf,
} from './rows'

/** The copy's newest messages. Any loss from the end, undo or compression touches one of them. */
function endsOf(copy: Database, id: string): MessageRow[] {
  const isLive = columnsOf(copy, 'messages').includes('active') ? 'active = 1' : '1'
  const newest = (condition: string): string =>
    `SELECT * FROM messages WHERE session_id = ? AND ${condition} ORDER BY timestamp DESC LIMIT 1`
  return [
    newest('1'),
    newest(isLive),
    // Hermes fills in `api_content` of the last prompt after writing its row.
    newest(`${isLive} AND role = 'user'`),
    'SELECT * FROM messages WHERE id = (SELECT max(id) FROM messages) AND session_id = ?',
  ].flatMap((query) => prepared<MessageRow>(copy, query).get(id) ?? [])
}

/**
 * The store's rows that bring the copy of a session up to date, if Hermes has only added messages.
 * Hermes indexes messages by time, and its counter shows whether that has found them all.
 */
export function appendedRows({ store, copy }: Pair, id: string): MessageRow[] | null {
  const [stored, kept] = [sessionRow(store, id), sessionRow(copy, id)]
  if (!stored || !kept || stored.rewind_count !== kept.rewind_count) return null
  const ends = endsOf(copy, id)
  const refreshed: MessageRow[] = []
  for (const end of ends) {
    const row = messageRow(store, end.id)
    if (row?.session_id !== id) return null
    const [now, before] = [summaryOf(row), summaryOf(end)]
    if (now.digest !== before.digest || now.state !== before.state) return null
    refreshed.push(row)
  }
  const query = 'SELECT * FROM messages WHERE session_id = ? AND timestamp >= ?'
  const added = prepared<MessageRow>(store, query)
    .all(id, ends[0]?.timestamp ?? -Infinity)
    .filter((row) => !messageRow(copy, row.id))
  return added.length === stored.message_count - kept.message_count
    ? [...refreshed, ...added]
    : null
}

/** Reprise 0.1.0 numbered a copy's messages anew, and left this table out. */
function hasStoreIds(copy: Database): boolean {
  return columnsOf(copy, 'state_meta').length > 0
}

/**
 * Hermes never gives out the id of a deleted message again. An id that went with a lost log is
 * either above the highest id given, or has been given to another message since.
 */
function wereDeleted({ store, copy }: Pair, messages: { id: number }[]): boolean {
  const highest = highestIdGiven(store)
  return (
    messages.length > 0 &&
    hasStoreIds(copy) &&
    messages.every(({ id }) => id <= highest && !messageRow(store, id))
  )
}

/** Whether a session that has gone from the store was deleted from it. */
export function wasRemoved(pair: Pair, id: string): boolean {
  const query = 'SELECT id FROM messages WHERE session_id = ?'
  return wereDeleted(pair, prepared<{ id: number }>(pair.copy, query).all(id))
}

function liveOnes(messages: MessageSummary[]): MessageSummary[] {
  return messages.filter(({ state }) => state === 'live')
}

/** Whether the copy was made after Hermes replaced the messages that the store still has. */
function predatesRewrite(
  copy: Database,
  stored: MessageSummary[],
  kept: MessageSummary[],
): boolean {
  const latest = kept.reduce((time, message) => Math.max(time, message.time), 0)
  const firstId = liveOnes(kept)[0]?.id ?? 0
  const keptIds = new Set(kept.map(({ id }) => id))
  return (
    hasStoreIds(copy) &&
    liveOnes(stored).every(({ id, time }) => id < firstId && time < latest && !keptIds.has(id))
  )
}

/** Reads all of the session's messages in both databases. */
export function changeOf(pair: Pair, id: string): Change {
  const { store, copy } = pair
  const [stored, kept] = [summariesOf(store, id), summariesOf(copy, id)]
  const undos = (database: Database): number => sessionRow(database, id)?.rewind_count ?? 0
  const unmatched = Map.groupBy(stored, ({ digest }) => digest)
  const change: Change = {}
  let lacksMessages = false
  for (const { digest, state: before } of kept) {
    const now = unmatched.get(digest)?.shift()?.state
    if (!now) lacksMessages = true
    else if (now === before) continue
    else if (now === 'undone') change.gained = change.rewritten = true
    else if (before === 'live' || (before === 'undone' && undos(store) >= undos(copy)))
      change.gained = true
    else change.lost = true
  }
  const hasOthers = [...unmatched.values()].some((messages) => messages.length > 0)
  if (!lacksMessages) return { ...change, gained: change.gained || hasOthers }
  // To go back to an earlier prompt, Hermes deletes every message and writes some of them again.
  const isCounted = sessionRow(store, id)?.message_count === 0 || liveOnes(stored).length > 0
  if (isCounted && wereDeleted(pair, liveOnes(kept))) return { rewritten: true, gained: true }
  const hasNewTurns = hasOthers && !predatesRewrite(copy, stored, kept)
  return { lost: true, gained: change.gained || hasNewTurns }
}

/** Sessions of the copy that the user, or Hermes's pruning, has removed. A successor is never one. */
export function removedMembers(pair: Pair, id: string): string[] {
  const { store, copy } = pair
  const chain = chainOf(copy, id)
  // A lost log takes the newest sessions, and never one that came before a session that remains.
  const lastPresent = chain.findLastIndex((member) => sessionRow(store, member))
  return familyOf(copy, id).filter((member) => {
    if (sessionRow(store, member) || lastPresent < 0) return false
    return chain.includes(member) ? chain.indexOf(member) < lastPresent : wasRemoved(pair, member)
  })
}

export function changes(pair: Pair, id: string, care: Care): Change[] {
  const { store, copy } = pair
  const removed = removedMembers(pair, id)
  const chain = chainOf(copy, id)
  // The store may have lost the session that has this id, and have gone on from an earlier one.
  const inStore = familyOf(store, chain.findLast((member) => sessionRow(store, member)) ?? id)
  return [...new Set([...familyOf(copy, id), ...inStore])].map((member) => {
    if (removed.includes(member)) return { rewritten: chain.includes(member) }
    const appended = care === 'quick' && appendedRows(pair, member)
    if (!appended) return changeOf(pair, member)
    return { gained: appended.some((row) => !messageRow(copy, row.id)) }
  })
}
