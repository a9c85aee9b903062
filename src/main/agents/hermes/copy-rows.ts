// Copies a conversation from one `state.db` to another: to keep it, or to put it back.

import type { Database } from 'better-sqlite3'
import type { Pair, Transfer } from '../kit/sqlite-keeping'
import { deleteRow, prepared, putRow } from '../kit/sqlite-rows'
import { copyRelatedRows, IN_SESSIONS, type Layout } from '../kit/sqlite-schema'
import { appendedRows, changeOf, removedMembers } from './changes'
import { familyOf, withAncestors } from './family'
import { clearRetirement } from './gateway'
import { highestIdGiven, messageRow, messagesOf, sessionRow, summariesOf } from './rows'

export const layout: Layout = {
  conditions: {
    sessions: `id ${IN_SESSIONS}`,
    // Keys such as `goal:ID`, and the gateway's receipt for the session.
    state_meta: `substr(key, instr(key, ':') + 1) ${IN_SESSIONS}`,
    gateway_routing: `session_key IN (SELECT session_key FROM sessions WHERE id ${IN_SESSIONS})
      AND iif(json_valid(entry_json), entry_json ->> 'session_id', NULL) ${IN_SESSIONS}`,
  },
  leftOut: [
    'sessions',
    'messages',
    'compression_locks',
    // The gateway's work queue. Put back, it could run a turn a second time.
    'session_admissions',
    'worker_executions',
    'worker_receipts',
  ],
  // A session's list of tools is stored as a system prompt is, but with no foreign key.
  references: [
    {
      table: 'sessions',
      columns: ['tool_names'],
      parent: 'system_prompts',
      parentColumns: ['hash'],
    },
  ],
  blanked: [],
  versionTables: ['schema_version'],
}

function copySessionRow({ from, to }: Transfer, id: string): void {
  const row = sessionRow(from, id)
  if (!row) return
  // Titles are unique, and another session may have taken this title.
  const isTitleTaken = prepared(to, 'SELECT 1 FROM sessions WHERE title = ? AND id != ?')
  const parent = row.parent_session_id
  putRow(to, 'sessions', {
    ...row,
    title: isTitleTaken.get(row.title, id) ? null : row.title,
    parent_session_id: parent !== null && sessionRow(to, parent) ? parent : null,
  })
}

/**
 * Leaves alone the messages that both databases begin with, since each row that is written makes
 * Hermes's triggers index it for search. The others keep their ids, unless any of those is taken.
 * @param newIds is given each message's id in the target
 */
function copyMessages({ from, to }: Transfer, id: string, newIds: Map<unknown, unknown>): void {
  const [wanted, present] = [summariesOf(from, id), summariesOf(to, id)]
  const firstOther = present.findIndex(({ digest }, place) => digest !== wanted[place]?.digest)
  const common = firstOther < 0 ? present : present.slice(0, firstOther)
  for (const message of present.slice(common.length)) deleteRow(to, 'messages', message.id)
  const lastCommonId = common.at(-1)?.id ?? 0
  const areIdsFree = wanted
    .slice(common.length)
    .every((message) => message.id > lastCommonId && !messageRow(to, message.id))
  let [place, highest] = [0, highestIdGiven(to)]
  for (const row of messagesOf(from, id)) {
    const newId = common[place++]?.id ?? (areIdsFree ? row.id : ++highest)
    newIds.set(row.id, newId)
    // From 0.20 on, `display_order` holds a message's id. Hermes fills it in where it is null.
    putRow(to, 'messages', { ...row, id: newId, ...(newId !== row.id && { display_order: null }) })
  }
}

/** Deleting a session detaches its branches, which still name it in their settings. */
function attachBranches(database: Database, ids: string[]): void {
  const origin = "iif(json_valid(model_config), model_config ->> '_branched_from', NULL)"
  prepared(
    database,
    `UPDATE sessions SET parent_session_id = ${origin}
      WHERE parent_session_id IS NULL AND ${origin} ${IN_SESSIONS}`,
  ).run({ ids: JSON.stringify(ids) })
}

function copySessions(transfer: Transfer, members: string[]): void {
  const ids = new Map<unknown, unknown>()
  const returning = members.filter((member) => !sessionRow(transfer.to, member))
  for (const member of members) {
    copySessionRow(transfer, member)
    copyMessages(transfer, member, ids)
  }
  copyRelatedRows(transfer, layout, members, { table: 'messages', ids })
  clearRetirement(transfer.to, returning)
  if (returning.length > 0) attachBranches(transfer.to, returning)
}

/**
 * A branch has its own copy of the earlier messages. So in a database that is in use, the sessions
 * that it branched from are left as they are, or as deleted.
 */
export function copy(transfer: Transfer, id: string, target: 'empty' | 'in use'): void {
  const { from, to } = transfer
  const hasGoneOn = (member: string): boolean =>
    member !== id && changeOf({ store: to, copy: from }, member).gained === true
  const members =
    target === 'empty'
      ? withAncestors(from, id)
      : familyOf(from, id).filter((member) => !hasGoneOn(member))
  copySessions(transfer, members)
}

export function mend(pair: Pair, id: string): void {
  const removed = removedMembers(pair, id)
  const members = familyOf(pair.copy, id).filter((member) => !removed.includes(member))
  copySessions({ from: pair.copy, to: pair.store }, members)
}

export function append(pair: Pair, id: string): boolean {
  const transfer = { from: pair.store, to: pair.copy }
  const members = withAncestors(pair.store, id)
  const kept = prepared<{ id: string }>(pair.copy, 'SELECT id FROM sessions').all()
  const appended = kept.map((row) => (members.includes(row.id) ? appendedRows(pair, row.id) : null))
  if (appended.includes(null)) return false
  for (const row of appended.flatMap((rows) => rows ?? [])) putRow(pair.copy, 'messages', row)
  for (const member of members) {
    if (!sessionRow(pair.copy, member)) copyMessages(transfer, member, new Map())
    copySessionRow(transfer, member)
  }
  copyRelatedRows(transfer, layout, members)
  return true
}
