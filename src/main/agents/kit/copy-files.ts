import { chmodSync, constants, copyFileSync, readdirSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { replaceFile, syncFile } from '../../base/files'
import { unlessMissing } from './files'

const OWNER_WRITES = 0o200

/** Judges by size and date: true if `to` was written after the last change to `from`. */
export function isCopied(from: string, to: string): boolean {
  const [source, target] = [statSync(from), statSync(to, { throwIfNoEntry: false })]
  return target?.size === source.size && target.mtimeMs > source.ctimeMs
}

/** Atomic and synced. The copy gets today's date, or the agent's clean-up would take it again at once. */
export function copyFile(from: string, to: string): void {
  replaceFile(to, (draft) => {
    copyFileSync(from, draft, constants.COPYFILE_FICLONE)
    // A backup of a read-only file is read-only too, and syncing opens a file for writing.
    const { mode } = statSync(draft)
    chmodSync(draft, mode | OWNER_WRITES)
    syncFile(draft)
    chmodSync(draft, mode)
  })
}

function filesIn(folder: string): string[] {
  const entries = unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? []
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return filesIn(path)
    return entry.isFile() ? [path] : []
  })
}

/** The files that these paths name or hold. Missing paths, and links inside folders, are skipped. */
export function filesUnder(paths: string[]): string[] {
  return paths.flatMap((path) => {
    const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }))
    if (stats?.isDirectory()) return filesIn(path)
    return stats?.isFile() ? [path] : []
  })
}

/** Copies files and folders of one store to the same places in another. */
export function copyWithin(paths: string[], fromStore: string, toStore: string): void {
  for (const file of filesUnder(paths)) {
    const target = join(toStore, relative(fromStore, file))
    if (!isCopied(file, target)) copyFile(file, target)
  }
}
