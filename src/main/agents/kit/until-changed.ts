// A session's files are looked up several times after each turn, and a store can hold very many.
import { statSync } from 'node:fs'
import { unlessMissing } from './files'

/** Some file systems keep times this coarsely, so a path changed more lately can change again unseen. */
const SETTLED_MS = 2000
/** Past this many paths, all are forgotten and read once more. */
const MAX_PATHS = 50_000

/** Remembers what `read` gives for a file or folder, until its content or its entries change. */
export function untilChanged<T>(read: (path: string) => T): (path: string) => T {
  const known = new Map<string, { stamp: string; value: T }>()
  return (path) => {
    const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }))
    if (!stats || Date.now() - stats.ctimeMs < SETTLED_MS) return read(path)
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
    const entry = known.get(path)
    if (entry?.stamp === stamp) return entry.value
    const value = read(path)
    if (known.size >= MAX_PATHS) known.clear()
    known.set(path, { stamp, value })
    return value
  }
}
