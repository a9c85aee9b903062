import { closeSync, copyFileSync, existsSync, openSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import Database from 'better-sqlite3'
import { messageOf } from '../../../shared/protocol/messages'
import type { PaneId, SessionChange } from '../../../shared/protocol/pane'
import type { Layout } from '../../../shared/protocol/state'
import { makePrivateFolder } from '../../base/files'
import { localTime } from '../../base/local-time'
import type { StatePaths } from '../../platform/paths'
import { copyDatabase, rollBackups } from './backups'
import { DisplacedError, type FileIds, fileIdsOf, requireOwn, rescue } from './displacement'
import { type LoadedState, loadState } from './load'
import { LogSync } from './log-sync'
import { migrate } from './migrations'
import { addPromptsTable, type PromptChange, prunePrompts, putPrompt } from './prompts'
import type { HostMark, PaneRecord, SessionNote } from './records'
import {
  addSessionChanges,
  CHANGES_PER_PANE,
  pruneSessionChanges,
  sessionChangesOf,
} from './session-changes'
import { statementOf } from './statements'
import type { StoredRemote } from './stored-remote'
import type { StoredState } from './stored-state'
import { addTurnsTable, pruneTurns, putTurn, type StoredTurn } from './turns'
import { UnsavedNote } from './unsaved-note'

/** `synced` survives a power cut at once. `written` costs no wait, and is synced a moment later. */
export type Durability = 'synced' | 'written'

export interface StoreEvents {
  /** What is wrong while writes fail, and null once they work again. */
  writeProblem(message: string | null): void
  recovered(message: string): void
}

const RETRY_MS = 2000
const BACKUP_DELAY_MS = 2000
/** How often the database is looked for, so that its loss shows before the next change. */
const WATCH_MS = 2000

function describeFailure(error: unknown, { home }: StatePaths): string {
  const fix =
    error instanceof DisplacedError
      ? 'Put it back, or restart Reprise, which saves what it still has as it stops.'
      : 'Free some space on that disk or make it writable; saving resumes by itself.'
  return (
    `Reprise cannot write to ${home} (${messageOf(error)}). Terminals keep working, but a reboot ` +
    `now would lose recent changes. ${fix}`
  )
}

/**
 * Changes are staged, then committed together. What a failed commit leaves staged is tried again,
 * so a full disk delays writes and loses none while the host lives.
 */
export class Store {
  readonly loaded: StoredState
  /** Says that the last host had changes that it could not save. */
  readonly lost: string | null
  private damage: LoadedState['damage']
  private database: Database.Database | null = null
  /** The files that `database` has open. Null until the first connection. */
  private opened: FileIds | null = null
  private revision: number
  private failure: unknown = null
  private readonly unsavedNote: UnsavedNote | null
  private readonly watch: NodeJS.Timeout
  private readonly panes = new Map<PaneId, PaneRecord | null>()
  private readonly remotes = new Map<string, StoredRemote | null>()
  private readonly meta = new Map<string, unknown>()
  private sessionChanges: SessionChange[] = []
  private notes: SessionNote[] = []
  private turns: [PaneId, StoredTurn][] = []
  private prompts: [PaneId, PromptChange][] = []
  private readonly logSync: LogSync
  private retryTimer?: NodeJS.Timeout
  private backupTimer?: NodeJS.Timeout
  private closed = false

  /** @param user a `command` reports its own failure, and leaves the last host's note for the next */
  constructor(
    private readonly paths: StatePaths,
    private readonly events: StoreEvents,
    user: 'host' | 'command' = 'host',
  ) {
    const { state, damage, unsaved, lost } = loadState(paths)
    this.lost = lost
    this.unsavedNote = user === 'host' ? new UnsavedNote(paths, unsaved) : null
    for (const record of state.panes) if (record.doubt) this.stagePane(record)
    this.loaded = state
    this.damage = damage
    this.revision = state.revision
    this.watch = setInterval(() => this.lookForDatabase(), WATCH_MS).unref()
    this.logSync = new LogSync(`${paths.database}-wal`, (error) => {
      // With no connection there is no log: SQLite has moved it into the database, synced.
      if (this.database) this.tryAgainLater(error)
    })
  }

  /** The revision of the last commit. */
  get commits(): number {
    return this.revision
  }

  stagePane(record: PaneRecord): void {
    this.panes.set(record.id, record)
  }

  stagePaneRemoval(paneId: PaneId): void {
    this.panes.set(paneId, null)
  }

  stageRemote(name: string, remote: StoredRemote | null): void {
    this.remotes.set(name, remote)
  }

  stageLayout(layout: Layout): void {
    this.meta.set('layout', layout)
  }

  stageMark(mark: HostMark): void {
    this.meta.set('mark', mark)
  }

  stageSessionChange(change: SessionChange): void {
    this.sessionChanges.push(change)
  }

  stageNote(note: SessionNote): void {
    this.notes.push(note)
  }

  stageTurn(paneId: PaneId, turn: StoredTurn): void {
    this.turns.push([paneId, turn])
  }

  stagePrompt(paneId: PaneId, change: PromptChange): void {
    this.prompts.push([paneId, change])
  }

  /** Settles once every commit so far would survive a power cut, or the user has been told. */
  synced(): Promise<void> {
    return this.logSync.flush()
  }

  /** False when the disk refused; the user has then been told. */
  commit(durability: Durability): boolean {
    const staged =
      this.panes.size +
      this.remotes.size +
      this.meta.size +
      this.sessionChanges.length +
      this.notes.length +
      this.turns.length +
      this.prompts.length
    if (staged === 0 && !this.retryTimer) return true
    if (this.closed) return false
    const wasFailing = this.retryTimer !== undefined
    clearTimeout(this.retryTimer)
    this.retryTimer = undefined
    try {
      this.write(this.connect(), wasFailing ? 'synced' : durability)
    } catch (error) {
      this.tryAgainLater(error)
      return false
    }
    this.failure = null
    this.unsavedNote?.clear()
    if (wasFailing) this.events.writeProblem(null)
    if (durability === 'synced') {
      this.backupTimer ??= setTimeout(() => this.backUp(), BACKUP_DELAY_MS)
    } else {
      this.logSync.soon()
    }
    return true
  }

  /** The pane's latest changes of session, oldest first. */
  sessionHistory(paneId: PaneId): SessionChange[] {
    const staged = this.sessionChanges.filter((change) => change.paneId === paneId)
    return [...sessionChangesOf(this.database ?? this.connect(), paneId), ...staged].slice(
      -CHANGES_PER_PANE,
    )
  }

  /** Tells the user at once if the database has been deleted or replaced. */
  lookForDatabase(): void {
    if (!this.retryTimer && this.isDisplaced()) this.tryAgainLater(new DisplacedError(this.paths))
  }

  /** @returns what the user must know if the last changes are not where the next start looks */
  close(): string | null {
    this.lookForDatabase()
    const problem = this.commit('synced') ? null : this.saveAtLast()
    this.backUp()
    this.closed = true
    clearTimeout(this.retryTimer)
    clearInterval(this.watch)
    this.disconnect()
    return problem
  }

  private saveAtLast(): string | null {
    try {
      if (!this.database) throw this.failure
      // The connection has outlasted a failure, so its files have been displaced.
      this.write(this.database, 'synced')
      const hasOnlyLostLog = fileIdsOf(this.paths).database === this.opened?.database
      if (hasOnlyLostLog) this.database.pragma('wal_checkpoint(TRUNCATE)')
      const isReplaced = !hasOnlyLostLog && existsSync(this.paths.database)
      const outcome = hasOnlyLostLog ? null : rescue(this.database, this.paths)
      if (!isReplaced) this.unsavedNote?.clear()
      this.events.writeProblem(null)
      return outcome
    } catch (error) {
      return `Changes were lost: Reprise cannot write to ${this.paths.home} (${messageOf(error)}).`
    }
  }

  private isDisplaced(): boolean {
    return this.database !== null && !isDeepStrictEqual(fileIdsOf(this.paths), this.opened)
  }

  private tryAgainLater(error: unknown): void {
    this.failure = error
    const records = [...this.panes.values()].filter((record) => record !== null)
    this.unsavedNote?.write(messageOf(error), records, new Set(this.turns.map(([id]) => id)))
    // A connection made while the disk was read-only would stay so. One to displaced files is all
    // that is left of them.
    if (!this.isDisplaced()) this.disconnect()
    this.retryTimer ??= setTimeout(() => this.commit('synced'), RETRY_MS)
    this.events.writeProblem(describeFailure(error, this.paths))
  }

  private write(database: Database.Database, durability: Durability): void {
    database.pragma(`synchronous = ${durability === 'synced' ? 'FULL' : 'NORMAL'}`)
    const putMeta = statementOf(database, 'INSERT OR REPLACE INTO meta VALUES (?, ?)')
    const putPane = statementOf(
      database,
      'INSERT INTO panes VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record',
    )
    const removePane = statementOf(database, 'DELETE FROM panes WHERE id = ?')
    const putRemote = statementOf(
      database,
      'INSERT INTO remotes VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET remote = excluded.remote',
    )
    const removeRemote = statementOf(database, 'DELETE FROM remotes WHERE name = ?')
    const putNote = statementOf(
      database,
      'INSERT OR REPLACE INTO session_notes VALUES (?, ?, ?, ?)',
    )
    // Reprise 0.1.0 pruned nothing, and may have been the last to use this database.
    const isFirstWrite = this.revision === this.loaded.revision
    database.transaction(() => {
      putMeta.run('revision', String(this.revision + 1))
      for (const [key, value] of this.meta) putMeta.run(key, JSON.stringify(value))
      addSessionChanges(database, this.sessionChanges)
      for (const note of this.notes)
        putNote.run(note.agent, note.store, note.id, JSON.stringify(note))
      for (const [id, record] of this.panes) {
        if (record) putPane.run(id, JSON.stringify(record))
        else removePane.run(id)
      }
      const removesPane = this.panes.values().some((record) => record === null)
      for (const [paneId, turn] of this.turns) putTurn(database, paneId, turn)
      for (const [paneId, change] of this.prompts) putPrompt(database, paneId, change)
      if (isFirstWrite || removesPane) {
        pruneSessionChanges(database)
        pruneTurns(database)
        prunePrompts(database)
      }
      for (const [name, remote] of this.remotes) {
        if (remote) putRemote.run(name, JSON.stringify(remote))
        else removeRemote.run(name)
      }
    })()
    this.revision++
    this.panes.clear()
    this.remotes.clear()
    this.meta.clear()
    this.sessionChanges = []
    this.notes = []
    this.turns = []
    this.prompts = []
  }

  private connect(): Database.Database {
    if (this.isDisplaced()) throw new DisplacedError(this.paths)
    if (this.database) return this.database
    if (this.opened && !existsSync(this.paths.database)) throw new DisplacedError(this.paths)
    makePrivateFolder(this.paths.home)
    if (this.damage) this.replaceDamaged(this.damage)
    // SQLite gives its log the mode of the main file.
    closeSync(openSync(this.paths.database, 'a', 0o600))
    const database = new Database(this.paths.database, { timeout: 1000 })
    try {
      if (this.opened) requireOwn(database, this.revision, this.paths)
      database.pragma('journal_mode = WAL')
      // On macOS a plain fsync stops at the drive's cache.
      database.pragma('fullfsync = ON')
      migrate(database, (version) =>
        copyDatabase(database, join(this.paths.backups, `before-migration-${version}.db`)),
      )
      addTurnsTable(database)
      addPromptsTable(database)
    } catch (error) {
      database.close()
      throw error
    }
    this.database = database
    this.opened = fileIdsOf(this.paths)
    return database
  }

  private disconnect(): void {
    this.logSync.cancel()
    this.database?.close()
    this.database = null
  }

  private replaceDamaged({ cause, backup }: NonNullable<LoadedState['damage']>): void {
    const file = this.paths.database
    const aside = `${file}.damaged-${new Date().toISOString().replace(/\W/g, '')}`
    const kept = existsSync(file) ? ` The damaged file is kept as ${aside}.` : ''
    for (const ending of ['', '-wal', '-shm']) {
      if (existsSync(file + ending)) renameSync(file + ending, aside + ending)
    }
    if (backup) copyFileSync(backup, file)
    this.damage = null
    const loaded = backup
      ? `The backup from ${localTime(statSync(backup).mtime)} was loaded; later changes are lost.`
      : "No backup could be read, so Reprise starts empty. Your agents' own files are untouched."
    this.events.recovered(`Reprise's database could not be used: ${cause}. ${loaded}${kept}`)
  }

  private backUp(): void {
    clearTimeout(this.backupTimer)
    this.backupTimer = undefined
    try {
      if (this.database && !this.isDisplaced())
        rollBackups(this.database, this.paths.backups, this.revision)
    } catch {
      // The older backups stand, and the next commit reports a disk that is full.
    }
  }
}
