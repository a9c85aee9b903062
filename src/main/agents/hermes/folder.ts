// A resumed Hermes works in the folder that the session's row names, wherever it was started. If
// that folder has gone, the TUI takes the nearest folder above it.

import { existsSync, realpathSync } from 'node:fs'
import type { LocatedSession } from '../history-contract'
import { unlessMissing } from '../kit/files'
import { stringOf } from '../kit/loose-json'
import { openDatabase, readDatabase } from '../kit/sqlite'
import { putRow, type Row } from '../kit/sqlite-rows'
import { databaseOf } from './database'
import { sessionRow } from './rows'

/** The session's folder, unless that is `cwd`. A TUI's row may name it only in its system prompt. */
export function otherFolderOf({ store, id }: LocatedSession, cwd: string): string | null {
  const row = readDatabase(databaseOf(store), (database) => sessionRow(database, id))
  const folder =
    stringOf(row?.cwd) || /^Current working directory: (.+)$/m.exec(`${row?.system_prompt}`)?.[1]
  if (!folder) return null
  return unlessMissing(() => realpathSync(folder)) === realpathSync(cwd) ? null : folder
}

/** Hermes works out the other columns again. The system prompt would tell the model of the old folder. */
export function columnsFor(cwd: string): Row {
  return { cwd, git_branch: null, git_repo_root: null, system_prompt: null }
}

/** Changes columns of the session's row, on the disk. @returns what they held before */
export function swapColumns({ store, id }: LocatedSession, values: Row): Row {
  const database = openDatabase(databaseOf(store), 'write')
  const swap = (): Row => {
    const row = sessionRow(database, id)
    if (row) putRow(database, 'sessions', { ...values, id })
    return Object.fromEntries(Object.keys(values).map((name) => [name, row?.[name] ?? null]))
  }
  try {
    database.pragma('synchronous = FULL')
    return database.transaction(swap).immediate()
  } finally {
    database.close()
  }
}

export function moveSession(session: LocatedSession, cwd: string, isChosen: boolean): void {
  const recorded = otherFolderOf(session, cwd)
  if (recorded && (isChosen || !existsSync(recorded))) swapColumns(session, columnsFor(cwd))
}
