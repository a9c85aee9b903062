// Finds the last good state. It works on copies, so the files are never altered by being read.

import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import * as z from 'zod'
import { layoutSchema } from '../../../shared/protocol/layout-schemas'
import { messageOf } from '../../../shared/protocol/messages'
import { errorCode } from '../../base/files'
import { makeRuntimeFolder, type StatePaths } from '../../platform/paths'
import { listBackups } from './backups'
import { findLosses, type Losses } from './losses'
import { MIGRATIONS, migrate, versionOf } from './migrations'
import { addPromptsTable, readQueues } from './prompts'
import { hostMarkSchema, paneRecordSchema, sessionNoteSchema } from './records'
import { requireStateVolume } from './state-volume'
import { storedRemoteSchema } from './stored-remote'
import { EMPTY_STATE, type StoredState } from './stored-state'
import { addTurnsTable, readLedgers } from './turns'

class NewerDatabaseError extends Error {}

interface LastGoodState {
  state: StoredState
  /** Set when the database cannot be used: why, and the backup that `state` came from. */
  damage: { cause: string; backup: string | null } | null
}

export type LoadedState = LastGoodState & Omit<Losses, 'panes'>

function readState(database: Database.Database): StoredState {
  const select = database.prepare<[string], string>('SELECT value FROM meta WHERE key = ?').pluck()
  const meta = (key: string): unknown => JSON.parse(select.get(key) ?? 'null')
  const records = database.prepare<[], string>('SELECT record FROM panes ORDER BY rowid').pluck()
  const remotes = database.prepare<[], string>('SELECT remote FROM remotes ORDER BY rowid').pluck()
  const notes = database.prepare<[], string>('SELECT note FROM session_notes').pluck()
  return {
    notes: notes.all().map((note) => sessionNoteSchema.parse(JSON.parse(note))),
    remotes: remotes.all().map((remote) => storedRemoteSchema.parse(JSON.parse(remote))),
    revision: z.number().parse(meta('revision') ?? 0),
    mark: hostMarkSchema.nullable().parse(meta('mark')),
    layout: layoutSchema.parse(meta('layout') ?? EMPTY_STATE.layout),
    panes: records.all().map((record) => paneRecordSchema.parse(JSON.parse(record))),
    ledgers: readLedgers(database),
    queues: readQueues(database),
  }
}

function isDamage(error: unknown): boolean {
  if (error instanceof z.ZodError || error instanceof SyntaxError) return true
  return /^SQLITE_(CORRUPT|NOTADB|ERROR|IOERR_SHORT_READ)/.test(errorCode(error))
}

/** The state in a database file, or what is wrong with the file. */
function readCopy(file: string, paths: StatePaths): StoredState | string {
  if (!existsSync(file)) return 'it is gone'
  makeRuntimeFolder(paths)
  const folder = mkdtempSync(join(paths.runtime, 'read-'))
  let database: Database.Database | undefined
  try {
    const copy = join(folder, 'copy.db')
    copyFileSync(file, copy)
    if (existsSync(`${file}-wal`)) copyFileSync(`${file}-wal`, `${copy}-wal`)
    database = new Database(copy)
    database.pragma('synchronous = OFF')
    if (versionOf(database) > MIGRATIONS.length) {
      throw new NewerDatabaseError(
        `${file} was written by a newer Reprise (format ${versionOf(database)}; this one reads ` +
          `up to ${MIGRATIONS.length}). It was left as it is. Update Reprise to open it.`,
      )
    }
    if (database.pragma('integrity_check(1)', { simple: true }) !== 'ok') return 'it is corrupt'
    migrate(database, () => {})
    addTurnsTable(database)
    addPromptsTable(database)
    return readState(database)
  } catch (error) {
    if (!isDamage(error)) throw error
    return error instanceof z.ZodError ? 'a record in it is malformed' : messageOf(error)
  } finally {
    database?.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

function lastGoodState(paths: StatePaths): LastGoodState {
  const main = readCopy(paths.database, paths)
  // An emptied file, or one whose log was cut, is valid SQLite: only a backup shows the loss.
  const revision = typeof main === 'string' ? -1 : main.revision
  for (const backup of listBackups(paths.backups)) {
    if (backup.revision <= revision) break
    const state = readCopy(backup.file, paths)
    if (typeof state === 'string' || state.revision !== backup.revision) continue
    const isEmpty = statSync(paths.database, { throwIfNoEntry: false })?.size === 0
    const loss = isEmpty ? 'it is empty' : 'its latest changes are missing'
    return { state, damage: { cause: typeof main === 'string' ? main : loss, backup: backup.file } }
  }
  if (typeof main !== 'string') return { state: main, damage: null }
  const isFirstRun = !existsSync(paths.database) && listBackups(paths.backups).length === 0
  return { state: EMPTY_STATE, damage: isFirstRun ? null : { cause: main, backup: null } }
}

export function loadState(paths: StatePaths): LoadedState {
  requireStateVolume(paths)
  const { state, damage } = lastGoodState(paths)
  const { panes, ...losses } = findLosses(paths, state, damage !== null)
  return { state: { ...state, panes }, damage, ...losses }
}

/** The part of a `LoadedState` that a running host compares with its own. It travels as JSON. */
export type StoredPanes = Pick<LoadedState, 'damage'> & Pick<StoredState, 'revision' | 'panes'>

export function loadPanes(paths: StatePaths): StoredPanes {
  requireStateVolume(paths)
  const { state, damage } = lastGoodState(paths)
  return { damage, revision: state.revision, panes: state.panes }
}
