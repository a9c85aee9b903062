// A resumed Hermes works in the folder that the session's row names, wherever it was started. If
// that folder has gone, the TUI takes the nearest folder above it.

import { existsSync, realpathSync } from 'node:fs'
import type { Database } from 'better-sqlite3'
import { HostError } from '../../../shared/protocol/messages'
import type { LocatedSession } from '../history-contract'
import { stringOf } from '../kit/loose-json'
import { openDatabase, readDatabase } from '../kit/sqlite'
import { addRowIfNew, prepared, putRow, type Row } from '../kit/sqlite-rows'
import { realFolder } from '../kit/store-location'
import { databaseOf } from './database'
import { frozenIn, gatewayOf } from './gateway'
import { sessionRow } from './rows'

/** Has Hermes build the system prompt again. From 0.20 on, the session holds only its hash. */
export const NO_SYSTEM_PROMPT: Row = { system_prompt: null, system_prompt_hash: null }

function systemPromptRow(database: Database, session: Row | undefined): Row | undefined {
  const hash = session?.system_prompt_hash
  return hash
    ? prepared(database, 'SELECT * FROM system_prompts WHERE hash = ?').get(hash)
    : undefined
}

/** A TUI's row may name the folder only in its system prompt. */
function folderIn(database: Database, id: string): string | undefined {
  const row = sessionRow(database, id)
  const prompt = systemPromptRow(database, row)?.prompt ?? row?.system_prompt
  return (
    frozenIn(database, id)?.cwd ??
    stringOf(row?.cwd) ??
    /^Current working directory: (.+)$/m.exec(`${prompt}`)?.[1]
  )
}

/** The session's folder, unless that is `cwd`. */
export function otherFolderOf({ store, id }: LocatedSession, cwd: string): string | null {
  const folder = readDatabase(databaseOf(store), (database) => folderIn(database, id))
  if (!folder) return null
  return realFolder(folder) === realpathSync(cwd) ? null : folder
}

/** Hermes works out the other columns again. The system prompt would tell the model of the old folder. */
export function columnsFor(cwd: string): Row {
  return { cwd, git_branch: null, git_repo_root: null, ...NO_SYSTEM_PROMPT }
}

export function write<T>(store: string, change: (database: Database) => T): T {
  const database = openDatabase(databaseOf(store), 'write')
  try {
    database.pragma('synchronous = FULL')
    return database.transaction(change).immediate(database)
  } finally {
    database.close()
  }
}

/** Changes columns of the session's row, on the disk. @returns a function that changes them back */
export function changeColumns({ store, id }: LocatedSession, values: Row): () => void {
  const { before, prompt } = write(store, (database) => {
    const row = sessionRow(database, id)
    if (row) putRow(database, 'sessions', { ...values, id })
    const columns = Object.keys(values).map((name) => [name, row?.[name] ?? null])
    return { before: Object.fromEntries(columns), prompt: systemPromptRow(database, row) }
  })
  return () =>
    write(store, (database) => {
      if (!sessionRow(database, id)) return
      // Hermes deletes a system prompt as soon as no session refers to it.
      if (prompt) addRowIfNew(database, 'system_prompts', prompt)
      putRow(database, 'sessions', { ...before, id })
    })
}

export function folderIsFrozen(folder: string): HostError {
  const fix = existsSync(folder) ? 'Use that folder.' : 'Make that folder again.'
  return new HostError('failed', `Hermes's gateway keeps this session in ${folder}. ${fix}`)
}

export function moveSession(session: LocatedSession, cwd: string, isChosen: boolean): void {
  const recorded = otherFolderOf(session, cwd)
  if (!recorded || !(isChosen || !existsSync(recorded))) return
  if (gatewayOf(session)?.frozen) throw folderIsFrozen(recorded)
  changeColumns(session, columnsFor(cwd))
}
