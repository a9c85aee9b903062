// Codex keeps two databases about its rollouts, and a power cut can leave either behind or ahead.
// `state_N.sqlite` has a row for each thread, whose `rollout_path` alone decides which rollout a
// resume opens. `thread_history_N.sqlite` is an index of byte offsets, which Codex can build again.
import { join, relative, sep } from 'node:path'
import Database from 'better-sqlite3'
import { plainName, sizeOf } from '../kit/file-bytes'
import { namesIn } from '../kit/files'
import { columnsOf, openDatabase, readDatabase } from '../kit/sqlite'
import { parseName, type Rollout } from './rollouts'

export type ThreadRow = Record<string, unknown> & { rollout_path: string }

const INDEX_TABLES = ['thread_turns', 'thread_items', 'thread_history_projection_state']

/** The file of the latest version. Null where there is none, as in a copy. */
export function databaseIn(store: string, kind: 'state' | 'thread_history'): string | null {
  const name = new RegExp(`^${kind}_(\\d+)\\.sqlite$`)
  const versions = namesIn(store).flatMap((entry) => name.exec(entry)?.[1] ?? [])
  return versions.length > 0
    ? join(store, `${kind}_${Math.max(...versions.map(Number))}.sqlite`)
    : null
}

/** Null for a database that is absent, damaged or of another shape. The rollouts matter more. */
function ask<T>(file: string | null, read: (database: Database.Database) => T): T | null {
  try {
    return file ? readDatabase(file, read) : null
  } catch (error) {
    if (error instanceof Database.SqliteError) return null
    throw error
  }
}

function change(file: string, write: (database: Database.Database) => void): void {
  const database = openDatabase(file, 'write')
  try {
    database.pragma('synchronous = FULL')
    database.transaction(write).immediate(database)
  } finally {
    database.close()
  }
}

/** `none` is the database's own answer. Null means that there is no answer. */
export function rowOf(store: string, id: string): ThreadRow | 'none' | null {
  return ask(
    databaseIn(store, 'state'),
    (database) =>
      database.prepare<[string], ThreadRow>('SELECT * FROM threads WHERE id = ?').get(id) ?? 'none',
  )
}

/** Where the database last saw a rollout. It knows only the one in which each thread goes on. */
export function lastPathOf(store: string, rolloutId: string): string | null {
  const query = 'SELECT rollout_path FROM threads WHERE rollout_path LIKE ?'
  return ask(
    databaseIn(store, 'state'),
    (database) =>
      database.prepare<[string], string>(query).pluck().get(`%${rolloutId}.jsonl`) ?? null,
  )
}

export function leadsElsewhere({ rollout_path: path }: ThreadRow, tip: Rollout): boolean {
  const named = parseName(String(path).split(/[\\/]/).at(-1) ?? '')
  return named !== null && named.id !== tip.id
}

/** Keeps the store's path as Codex spelled it, which in a container is not the path seen here. */
function pathTo(tip: Rollout, store: string, row: ThreadRow): string {
  const [, top, slash] = /^(.*([\\/]))(?:archived_)?sessions[\\/]/.exec(row.rollout_path) ?? []
  // Codex looks for the compressed file by itself.
  const file = plainName(tip.file)
  return top && slash ? top + relative(store, file).replaceAll(sep, slash) : file
}

/** Has the thread's row, if there is one, lead to `tip`. With no row Codex finds the newest itself. */
export function pointRowAt(store: string, tip: Rollout): void {
  const [file, row] = [databaseIn(store, 'state'), rowOf(store, tip.thread)]
  if (!file || !row || row === 'none' || !leadsElsewhere(row, tip)) return
  change(file, (database) =>
    database
      .prepare('UPDATE threads SET rollout_path = ? WHERE id = ?')
      .run(pathTo(tip, store, row), tip.thread),
  )
}

/** Puts back a row that has gone. One that no longer fits is left for Codex to rebuild, without its name. */
export function restoreRow(store: string, id: string, row: ThreadRow): void {
  const file = databaseIn(store, 'state')
  if (!file || rowOf(store, id) !== 'none') return
  try {
    change(file, (database) => {
      const names = columnsOf(database, 'threads').filter((name) => name in row)
      const quoted = names.map((name) => `"${name}"`)
      database
        .prepare(`INSERT INTO threads (${quoted}) VALUES (${names.map(() => '?')})`)
        .run(names.map((name) => row[name]))
    })
  } catch (error) {
    if (!(error instanceof Database.SqliteError && error.code.startsWith('SQLITE_CONSTRAINT')))
      throw error
  }
}

/** With an index that runs past its rollout's end, Codex shows lost turns and cannot rewind new ones. */
export function isIndexAhead(store: string, { id, file }: Rollout): boolean {
  const query =
    'SELECT next_rollout_byte_offset FROM thread_history_projection_state WHERE thread_id = ?'
  const indexed = ask(databaseIn(store, 'thread_history'), (database) =>
    database.prepare<[string], number>(query).pluck().get(id),
  )
  return (indexed ?? 0) > sizeOf(file)
}

export function dropIndexIfAhead(store: string, rollout: Rollout): void {
  const file = databaseIn(store, 'thread_history')
  if (!file || !isIndexAhead(store, rollout)) return
  change(file, (database) => {
    for (const table of INDEX_TABLES)
      database.prepare(`DELETE FROM ${table} WHERE thread_id = ?`).run(rollout.id)
  })
}
