// Tells what OpenCode did to a session from what the disk lost of it.

import type { Database } from 'better-sqlite3'
import type { Care } from '../../keeping-contract'
import type { Change, Pair } from '../sqlite-keeping'
import { prepared, rowWithId } from '../sqlite-rows'
import { continuesLog, lastEvent, messagesChangedAfter, removedIds } from './event-log'
import {
  type DataRow,
  familyOf,
  fieldsIn,
  firstUndone,
  isBefore,
  messageIdsOf,
  messageRow,
  partsOf,
  sessionRow,
} from './rows'

/** The messages that can differ, if the store has gone on from the copy. Otherwise null. */
export function recentMessages(pair: Pair, id: string): string[] | null {
  const { store, copy } = pair
  if (continuesLog(pair, id) === false) return null
  const lastPrompt = `SELECT time_created AS time FROM message
    WHERE session_id = ? AND iif(json_valid(data), data ->> 'role', NULL) = 'user'
    ORDER BY time_created DESC LIMIT 1`
  const since = prepared<{ time: number }>(copy, lastPrompt).get(id)?.time
  const logged = messagesChangedAfter(store, id, lastEvent(copy, id)?.seq ?? -1)
  const recent = new Set([
    ...messageIdsOf(copy, id, since),
    ...messageIdsOf(store, id, since),
    ...logged,
  ])
  const isGone = (message: string): boolean =>
    Boolean(messageRow(copy, message) && !messageRow(store, message))
  return [...recent].some(isGone) ? null : [...recent]
}

export function allMessages(databases: Database[], id: string): string[] {
  return [...new Set(databases.flatMap((database) => messageIdsOf(database, id)))]
}

/**
 * Makes a test for rows that only `earlier` has: did OpenCode delete them on its way to `later`?
 * The log says so. Without a log, the undo that came before the deletion does.
 */
function deletionTest(
  earlier: Database,
  later: Database,
  id: string,
): (row: DataRow, message: DataRow) => boolean {
  const [before, after] = [sessionRow(earlier, id), sessionRow(later, id)]
  const hasMovedOn = before && after && after.time_updated > before.time_updated
  const undone = hasMovedOn && !lastEvent(later, id) && firstUndone(earlier, id)
  let removed: Set<string> | undefined
  return (row, message) => {
    removed ??= removedIds(later, id)
    return (
      removed.has(row.id) ||
      removed.has(message.id) ||
      Boolean(undone && !isBefore(message, undone))
    )
  }
}

function rowsOf(database: Database, messageId: string): Map<string, DataRow> {
  const message = messageRow(database, messageId)
  const rows = message ? [message, ...partsOf(database, messageId)] : []
  return new Map(rows.map((row) => [row.id, row]))
}

/** A part is written again as it streams, and when it is pruned. */
function isStale(stored: DataRow, kept: DataRow, isLogBehind: boolean): boolean {
  if (stored.data === kept.data) return false
  const [now, before] = [fieldsIn(stored.data), fieldsIn(kept.data)]
  if (Object.keys(before).length === 0) return false
  if (Object.keys(now).length === 0) return true
  // All that changes in a prompt's own row is the summary of the files that its turn edited.
  if (before.role === 'user') return false
  const lead = kept.time_updated - stored.time_updated
  return lead > 0 || (lead === 0 && isLogBehind)
}

function changeOfUndo(pair: Pair, id: string): Change {
  const [stored, kept] = [sessionRow(pair.store, id), sessionRow(pair.copy, id)]
  if (!stored || !kept || stored.revert === kept.revert) return {}
  const isNewer = continuesLog(pair, id) || stored.time_updated > kept.time_updated
  return isNewer ? { gained: true, rewritten: stored.revert !== null } : { lost: true }
}

export function changeOf(pair: Pair, id: string, messages: string[]): Change {
  const { store, copy } = pair
  const change = changeOfUndo(pair, id)
  const isContinued = continuesLog(pair, id)
  const isLogBehind = !isContinued && lastEvent(copy, id) !== undefined
  const wasDeletedInStore = deletionTest(copy, store, id)
  const wasDeletedInCopy = deletionTest(store, copy, id)
  for (const messageId of messages) {
    const [stored, kept] = [rowsOf(store, messageId), rowsOf(copy, messageId)]
    const message = stored.get(messageId) ?? kept.get(messageId)
    if (!message) continue
    for (const row of kept.values()) {
      const now = stored.get(row.id)
      if (now) change.lost ||= isStale(now, row, isLogBehind)
      else if (wasDeletedInStore(row, message)) change.gained = change.rewritten = true
      else change.lost = true
    }
    for (const row of stored.values()) {
      if (kept.has(row.id)) continue
      if (!isContinued && wasDeletedInCopy(row, message)) change.lost = true
      else change.gained = true
    }
  }
  return change
}

/**
 * Subagents of the copy that the user has deleted. A lost log cannot take a subagent and spare a
 * message that was written after the subagent began.
 */
export function removedMembers({ store, copy }: Pair, id: string): string[] {
  const query = `SELECT id FROM message WHERE session_id = ? AND time_created > ?
    ORDER BY time_created LIMIT 1`
  return familyOf(copy, id).filter((member) => {
    if (member === id || sessionRow(store, member)) return false
    const next = prepared(copy, query).get(id, sessionRow(copy, member)?.time_created)
    return Boolean(next && rowWithId(store, 'message', next.id))
  })
}

export function changes(pair: Pair, id: string, care: Care): Change[] {
  const { store, copy } = pair
  const removed = removedMembers(pair, id)
  return [...new Set([...familyOf(copy, id), ...familyOf(store, id)])]
    .filter((member) => !removed.includes(member))
    .map((member) => {
      const recent = care === 'quick' && recentMessages(pair, member)
      return changeOf(pair, member, recent || allMessages([store, copy], member))
    })
}
