import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type Database from 'better-sqlite3'
import { makePrivateFolder, syncFile, syncFolder } from '../../base/files'

const KEPT = 5

export interface Backup {
  file: string
  revision: number
}

/** Newest first. */
export function listBackups(folder: string): Backup[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => {
      const revision = /^revision-(\d+)\.db$/.exec(name)?.[1]
      return revision ? { file: join(folder, name), revision: Number(revision) } : []
    })
    .sort((a, b) => b.revision - a.revision)
}

export function copyDatabase(database: Database.Database, file: string): void {
  makePrivateFolder(dirname(file))
  const draft = join(dirname(file), 'draft')
  for (const leftover of [draft, `${draft}-journal`]) rmSync(leftover, { force: true })
  database.prepare('VACUUM INTO ?').run(draft)
  chmodSync(draft, 0o600)
  syncFile(draft)
  renameSync(draft, file)
  // Before an older backup is removed, or a migration begins.
  syncFolder(dirname(file))
}

export function rollBackups(database: Database.Database, folder: string, revision: number): void {
  copyDatabase(database, join(folder, `revision-${revision}.db`))
  for (const { file } of listBackups(folder).slice(KEPT)) rmSync(file)
}
