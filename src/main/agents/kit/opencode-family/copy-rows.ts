// Copies a session and its subagents from one database to another: to keep them, or to put them back.

import type { Pair, Transfer } from '../sqlite-keeping'
import { deleteRow, prepared, putRow } from '../sqlite-rows'
import { copyRelatedRows, IN_SESSIONS, type Layout } from '../sqlite-schema'
import { allMessages, changeOf, recentMessages, removedMembers } from './changes'
import { copyLog } from './event-log'
import { familyOf, messageRow, partsOf, sessionRow } from './rows'

export const layout: Layout = {
  conditions: { session: `id ${IN_SESSIONS}` },
  leftOut: ['session', 'message', 'part'],
  references: [
    { table: 'session', columns: ['workspace_id'], parent: 'workspace', parentColumns: ['id'] },
  ],
  // A plugin's own settings for a workspace.
  blanked: ['workspace.extra'],
  versionTables: ['migration', 'data_migration', '__drizzle_migrations'],
}

function copyMessage({ from, to }: Transfer, id: string): void {
  const message = messageRow(from, id)
  const parts = message ? partsOf(from, id) : []
  const wanted = new Set(parts.map((part) => part.id))
  for (const part of partsOf(to, id)) if (!wanted.has(part.id)) deleteRow(to, 'part', part.id)
  if (message) putRow(to, 'message', message)
  else deleteRow(to, 'message', id)
  for (const part of parts) putRow(to, 'part', part)
}

/** @param recent by session, the only messages that can differ, where that is known */
function copySessions(
  transfer: Transfer,
  members: string[],
  recent?: Map<string, string[] | null>,
): void {
  const { from, to } = transfer
  for (const member of members) {
    const row = sessionRow(from, member)
    if (row) putRow(to, 'session', row)
    for (const message of recent?.get(member) ?? allMessages([from, to], member))
      copyMessage(transfer, message)
    copyLog(transfer, member)
  }
  copyRelatedRows(transfer, layout, members)
}

export function copy(transfer: Transfer, id: string): void {
  const { from, to } = transfer
  const hasGoneOn = (member: string): boolean =>
    member !== id &&
    changeOf({ store: to, copy: from }, member, allMessages([to], member)).gained === true
  copySessions(
    transfer,
    familyOf(from, id).filter((member) => !hasGoneOn(member)),
  )
}

export function mend(pair: Pair, id: string): void {
  const removed = removedMembers(pair, id)
  const members = familyOf(pair.copy, id).filter((member) => !removed.includes(member))
  copySessions({ from: pair.copy, to: pair.store }, members)
}

export function append(pair: Pair, id: string): boolean {
  const members = familyOf(pair.store, id)
  const recent = new Map<string, string[] | null>()
  for (const kept of prepared<{ id: string }>(pair.copy, 'SELECT id FROM session').all())
    recent.set(kept.id, members.includes(kept.id) ? recentMessages(pair, kept.id) : null)
  if ([...recent.values()].includes(null)) return false
  copySessions({ from: pair.store, to: pair.copy }, members, recent)
  return true
}
