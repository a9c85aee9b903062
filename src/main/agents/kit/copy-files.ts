import { constants, copyFileSync, readdirSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { replaceFile, syncFile } from '../../base/files'

function copyFile(from: string, to: string): void {
  const [source, target] = [statSync(from), statSync(to, { throwIfNoEntry: false })]
  if (target?.size === source.size && target.mtimeMs > source.ctimeMs) return
  replaceFile(to, (draft) => {
    // The copy gets today's date, or the agent's clean-up would take it again at once.
    copyFileSync(from, draft, constants.COPYFILE_FICLONE)
    syncFile(draft)
  })
}

/** Copies files and folders of one store to the same places in another. Missing ones are skipped. */
export function copyWithin(paths: string[], fromStore: string, toStore: string): void {
  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (stats?.isFile()) copyFile(path, join(toStore, relative(fromStore, path)))
    if (!stats?.isDirectory()) continue
    const inside = readdirSync(path, { withFileTypes: true }).filter(
      (entry) => !entry.isSymbolicLink(),
    )
    copyWithin(
      inside.map(({ name }) => join(path, name)),
      fromStore,
      toStore,
    )
  }
}
