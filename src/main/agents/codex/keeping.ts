// The kit keeps a thread's rollouts. This adds what Codex holds elsewhere: the title, and the row.
import { existsSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { writePrivateFile } from '../../base/files'
import type { LocatedSession, SessionHistory } from '../history-contract'
import type { SessionKeeping } from '../keeping-contract'
import { parseJson, textOrEmpty } from '../kit/files'
import type { JsonlStore } from '../kit/jsonl-store'
import { syncFiles } from '../kit/keeping/sync-files'
import {
  databaseIn,
  dropIndexIfAhead,
  isIndexAhead,
  leadsElsewhere,
  pointRowAt,
  restoreRow,
  rowOf,
  type ThreadRow,
} from './databases'
import { headerOf, isCut, lineageOf, tipOf } from './lineage'
import { type Rollout, RolloutFinder } from './rollouts'
import { copyTitle, titleLineOf, titlesFile } from './titles'

const SavedRow = z
  .object({ rollout_path: z.string() })
  .catchall(z.union([z.string(), z.number(), z.null()]))

function rolloutsOf({ store, id }: LocatedSession): Rollout[] {
  return new RolloutFinder(store).ofThread(id)
}

function after(tip: Rollout, rollouts: Rollout[]): Rollout[] {
  return rollouts.slice(rollouts.indexOf(tip) + 1)
}

export function savedRowFile(copyStore: string): string {
  return join(copyStore, 'thread-row.json')
}

function savedRowIn(copyStore: string): ThreadRow | null {
  return parseJson(textOrEmpty(savedRowFile(copyStore)), SavedRow)
}

function syncState(store: string): void {
  const database = databaseIn(store, 'state')
  if (database) syncFiles([`${database}-wal`, database], store)
}

/** A row is saved only once the disk holds it, so no power cut can take a saved row from the store. */
function saveRow({ store, id }: LocatedSession, copyStore: string): void {
  const row = rowOf(store, id)
  if (!row || row === 'none') return
  syncState(store)
  writePrivateFile(savedRowFile(copyStore), JSON.stringify(row))
}

/** Brings a store's title and databases into line with the rollouts that it has now. */
function settle(session: LocatedSession, copyStore: string): void {
  const { store, id } = session
  const tip = tipOf(rolloutsOf(session))
  if (!tip || !headerOf(tip.file)) return
  copyTitle(id, copyStore, store)
  const saved = savedRowIn(copyStore)
  if (saved) restoreRow(store, id, saved)
  pointRowAt(store, tip)
  dropIndexIfAhead(store, tip)
}

/** A power cut can leave a rewind's rollout empty. Codex would take it for the newest, and fail. */
function emptyRewindsOf(session: LocatedSession): Rollout[] {
  const rollouts = rolloutsOf(session)
  const lastReadable = rollouts.findLastIndex(({ file }) => headerOf(file))
  return lastReadable < 0 ? [] : rollouts.slice(lastReadable + 1)
}

function isRowStale(store: string, tip: Rollout): boolean {
  const row = rowOf(store, tip.thread)
  return row !== null && row !== 'none' && leadsElsewhere(row, tip)
}

/** Faults that `mend` sets right even with no copy. */
function isUnsettled(session: LocatedSession): boolean {
  const { store } = session
  const tip = tipOf(rolloutsOf(session))
  if (!tip || !headerOf(tip.file)) return false
  return isRowStale(store, tip) || isIndexAhead(store, tip) || emptyRewindsOf(session).length > 0
}

function cutAncestorOf({ store, id }: LocatedSession): Rollout | undefined {
  const finder = new RolloutFinder(store)
  const tip = tipOf(finder.ofThread(id))
  return tip && lineageOf(finder, tip).links.find(isCut)
}

export function threadCopier({ history, keeping }: JsonlStore): SessionHistory['copy'] {
  return (session, toStore) => {
    const target = { id: session.id, store: toStore }
    history.copy(session, toStore)
    if (cutAncestorOf(target) && !cutAncestorOf(session)) {
      keeping.mend(target, session.store)
      const cut = cutAncestorOf(target)
      if (cut) throw new Error(`${cut.file} was cut, and has had other turns added since.`)
    }
    settle(target, session.store)
    if (!databaseIn(toStore, 'state')) saveRow(session, toStore)
  }
}

export function threadKeeping(files: SessionKeeping): SessionKeeping {
  return {
    ...files,
    sync(session) {
      files.sync(session)
      syncFiles([titlesFile(session.store)], session.store)
      syncState(session.store)
    },
    compare(session, copyStore, care) {
      const standing = files.compare(session, copyStore, care)
      const rollouts = rolloutsOf(session)
      const tip = tipOf(rollouts)
      if (!tip || standing === 'behind' || standing === 'diverged') return standing
      const keptTip = tipOf(rolloutsOf({ id: session.id, store: copyStore })) ?? tip
      // The thread has gone on in a rollout that the copy knows to have been rewound.
      if (after(tip, rollouts).some(({ id }) => id === keptTip.id)) return 'diverged'
      if (isRowStale(session.store, tip)) return 'behind'
      return keptTip.id === tip.id ? standing : 'rewritten'
    },
    advance(session, copyStore, care) {
      files.advance(session, copyStore, care)
      copyTitle(session.id, session.store, copyStore)
      saveRow(session, copyStore)
    },
    endsLoosely: (session) => files.endsLoosely?.(session) || isUnsettled(session),
    mend(session, copyStore) {
      files.mend(session, copyStore)
      for (const { file } of emptyRewindsOf(session)) renameSync(file, `${file}.damaged`)
      settle(session, copyStore)
    },
    reached(session, marks) {
      const rollouts = rolloutsOf(session)
      const tip = tipOf(rollouts)
      // A mark names its rollouts. Those after the tip are on the disk, but no resume reads them.
      const forgotten = tip ? after(tip, rollouts) : []
      return files
        .reached(session, marks)
        .map((isThere, at) => isThere && !forgotten.some(({ id }) => marks[at]?.includes(id)))
    },
  }
}

/**
 * `codex archive` marks the thread's row. `codex delete` removes the row, the rollouts and the title,
 * as a power cut might too, but not once the row has been saved.
 */
export function wasDeleted(
  session: LocatedSession,
  copy: { store: string; madeAt: number },
): boolean {
  const { store, id } = session
  const [database, row] = [databaseIn(store, 'state'), rowOf(store, id)]
  if (!database || !row || statSync(database).birthtimeMs > copy.madeAt) return false
  if (row !== 'none') return Boolean(row.archived)
  const hasRemnants = rolloutsOf(session).length > 0 || titleLineOf(store, id) !== undefined
  return !hasRemnants && existsSync(savedRowFile(copy.store))
}
