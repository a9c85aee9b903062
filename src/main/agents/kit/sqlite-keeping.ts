// Keeps the sessions of an agent whose store is a SQLite database. A copy is a database with the
// store's schema and one conversation's rows. The store is written only to give rows back.
import { rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Database } from 'better-sqlite3'
import { errorCode, makePrivateFolder, replaceFile } from '../../base/files'
import type { LocatedSession, Step } from '../history-contract'
import type { Care, SessionKeeping, Standing } from '../keeping-contract'
import { type MarkedMessage, parseMark, type RowMark, reachedMarks, startOf } from './row-marks'
import { openDatabase, readDatabase, syncDatabase } from './sqlite'
import { createSchema, definitionsIn, type Layout } from './sqlite-schema'

export interface Pair {
  store: Database
  copy: Database
}

export interface Transfer {
  from: Database
  to: Database
}

/** What has happened to one session in the store since the copy was made. */
export interface Change {
  /** The copy has something that the store lacks, and the agent did not take it back. */
  lost?: boolean
  /** The store has work of the user's that going back to the copy would drop. */
  gained?: boolean
  /** The agent took messages back. */
  rewritten?: boolean
}

/** What differs between agents. Each call runs inside a transaction on each database. */
export interface RowStore {
  layout: Layout
  databaseOf(store: string): string
  hasSession(database: Database, id: string): boolean
  /** One change for each session of the conversation. */
  changes(pair: Pair, id: string, care: Care): Change[]
  /** Adds to the copy what was added to the store. False if more than that has changed. */
  append(pair: Pair, id: string): boolean
  /** Copies the conversation into a database that is empty, or that has sessions of its own. */
  copy(transfer: Transfer, id: string, target: 'empty' | 'in use'): void
  mend(pair: Pair, id: string): void
  mark(database: Database, id: string, earlier: RowMark | null): RowMark
  /** In order, the messages of the session that a mark names. None if it is not of conversation `id`. */
  marked(database: Database, id: string, session: string): Iterable<MarkedMessage>
  readAfter(database: Database, id: string, mark: RowMark | null): Step[]
}

/** Null when there is no database, or it has no tables yet. */
function read<T>(file: string, use: (database: Database) => T): T | null {
  return readDatabase(file, (database) => (isEmpty(database) ? null : use(database)))
}

function isEmpty(database: Database): boolean {
  return database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined
}

export function readBoth<T>(storeFile: string, copyFile: string, use: (pair: Pair) => T): T | null {
  return read(copyFile, (copy) => read(storeFile, (store) => use({ store, copy })))
}

/** One transaction, which is on the disk when this returns. A new file is owner-only. */
export function writeDatabase<T>(file: string, change: (database: Database) => T): T {
  makePrivateFolder(dirname(file))
  try {
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 })
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error
  }
  const database = openDatabase(file, 'write')
  try {
    // After a power cut, a database with a rollback journal cannot be opened for reading only.
    if (isEmpty(database)) database.pragma('journal_mode = WAL')
    database.pragma('synchronous = FULL')
    // Rows arrive in any order, and replacing a row must not delete the rows that refer to it.
    database.pragma('foreign_keys = OFF')
    return database.transaction(change).immediate(database)
  } finally {
    database.close()
  }
}

function copyInto(rows: RowStore, from: Database, id: string, file: string): void {
  writeDatabase(file, (to) => {
    const target = isEmpty(to) ? 'empty' : 'in use'
    if (target === 'empty') createSchema(from, to, rows.layout)
    rows.copy({ from, to }, id, target)
  })
}

/** For `SessionHistory.copy`. Does nothing if the session is not in its store. */
export function copyRows(rows: RowStore, { store, id }: LocatedSession, toStore: string): void {
  const file = rows.databaseOf(toStore)
  read(
    rows.databaseOf(store),
    (from) => rows.hasSession(from, id) && copyInto(rows, from, id, file),
  )
  syncDatabase(file)
}

function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB|READONLY_ROLLBACK|ERROR)/.test(errorCode(error))
}

/** Whether the file is a sound database that has the session. */
function isGoodCopy(rows: RowStore, file: string, id: string, care: Care): boolean {
  const isSound = (copy: Database): boolean =>
    care === 'quick' || copy.pragma('integrity_check(1)', { simple: true }) === 'ok'
  try {
    return read(file, (copy) => isSound(copy) && rows.hasSession(copy, id)) ?? false
  } catch (error) {
    if (isDamage(error)) return false
    throw error
  }
}

function standingOf(changes: Change[]): Standing {
  const any = (kind: keyof Change): boolean => changes.some((change) => change[kind])
  if (any('lost')) return any('gained') ? 'diverged' : 'behind'
  return any('rewritten') ? 'rewritten' : 'current'
}

function compare(rows: RowStore, session: LocatedSession, copyStore: string, care: Care): Standing {
  const { store, id } = session
  const file = rows.databaseOf(copyStore)
  if (!isGoodCopy(rows, file, id, care)) return 'current'
  try {
    const changes = readBoth(rows.databaseOf(store), file, (pair) => rows.changes(pair, id, care))
    return changes ? standingOf(changes) : 'behind'
  } catch (error) {
    if (isDamage(error) && !isGoodCopy(rows, file, id, 'whole')) return 'current'
    throw error
  }
}

/** False if the copy has to be made anew. */
function append(rows: RowStore, store: Database, id: string, file: string): boolean {
  if (!isGoodCopy(rows, file, id, 'quick')) return false
  try {
    return writeDatabase(
      file,
      (copy) =>
        isDeepStrictEqual(definitionsIn(store), definitionsIn(copy)) &&
        rows.append({ store, copy }, id),
    )
  } catch (error) {
    // If the damage is in the store, making the copy anew fails too, and the old copy stays.
    if (isDamage(error)) return false
    throw error
  }
}

function makeAnew(rows: RowStore, store: Database, id: string, file: string): void {
  replaceFile(file, (draft) => {
    copyInto(rows, store, id, draft)
    // SQLite would apply the old file's log to the new file.
    for (const suffix of ['-wal', '-shm', '-journal']) rmSync(file + suffix, { force: true })
  })
  syncDatabase(file)
}

function advance(rows: RowStore, session: LocatedSession, copyStore: string, care: Care): void {
  const { id } = session
  const file = rows.databaseOf(copyStore)
  read(rows.databaseOf(session.store), (store) => {
    if (!rows.hasSession(store, id)) return
    if (care === 'whole' || !append(rows, store, id, file)) makeAnew(rows, store, id, file)
  })
}

function mend(rows: RowStore, session: LocatedSession, copyStore: string): void {
  const { id } = session
  const file = rows.databaseOf(session.store)
  read(rows.databaseOf(copyStore), (copy) =>
    writeDatabase(file, (store) => {
      if (isEmpty(store)) createSchema(copy, store, rows.layout)
      // Another process of the agent may have written since the caller compared.
      const standing = standingOf(rows.changes({ store, copy }, id, 'whole'))
      if (standing === 'diverged')
        throw new Error(`Session ${id} has new turns in ${file}, so it was left as it is.`)
      if (standing === 'behind') rows.mend({ store, copy }, id)
    }),
  )
  syncDatabase(file)
  // The rows may have come back under new ids, and later comparisons take ids as evidence.
  advance(rows, session, copyStore, 'whole')
}

export function sqliteKeeping(rows: RowStore): SessionKeeping {
  const inStore = <T>(store: string, use: (database: Database) => T): T | null =>
    read(rows.databaseOf(store), use)
  return {
    sync: ({ store }) => syncDatabase(rows.databaseOf(store)),
    compare: (session, copyStore, care) => compare(rows, session, copyStore, care),
    advance: (session, copyStore, care) => advance(rows, session, copyStore, care),
    mend: (session, copyStore) => mend(rows, session, copyStore),
    mark: ({ store, id }, earlier) =>
      JSON.stringify(
        inStore(store, (database) => rows.mark(database, id, parseMark(earlier))) ?? startOf(id),
      ),
    reached: ({ store, id }, marks) =>
      inStore(store, (database) =>
        reachedMarks(marks, (session) => rows.marked(database, id, session)),
      ) ?? reachedMarks(marks, () => []),
    readAfter: ({ store, id }, mark) =>
      inStore(store, (database) => rows.readAfter(database, id, parseMark(mark))) ?? [],
  }
}
