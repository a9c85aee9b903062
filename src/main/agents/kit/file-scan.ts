import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import type { StoredSession, StoreScan } from '../history-contract'
import { namesIn, unlessMissing } from './files'

/** Collects a store's transcripts. What cannot be read is named, and hides nothing else. */
export class FileScan implements StoreScan {
  sessions: StoredSession[] = []
  readonly problems: string[] = []

  /** Null when the file is missing, or when reading fails. A failure is added to `problems`. */
  attempt<T>(read: () => T): T | null {
    try {
      return unlessMissing(read)
    } catch (error) {
      this.problems.push(messageOf(error))
      return null
    }
  }

  namesIn(folder: string): string[] {
    return this.attempt(() => namesIn(folder)) ?? []
  }

  add(file: string, id: string, details: Pick<StoredSession, 'kind' | 'facts'> = {}): void {
    const stats = this.attempt(() => statSync(file))
    if (!stats?.isFile()) return
    const { size, mtimeMs, ctimeMs } = stats
    const stamp = `${size} ${mtimeMs} ${ctimeMs}`
    this.sessions.push({ ids: [id], file, stamp, extent: size, changedAt: mtimeMs, ...details })
  }

  /** Adds each `<id>.jsonl` in a folder as a subagent of `parentId`. */
  addSubagents(folder: string, parentId: string): void {
    for (const name of this.namesIn(folder).filter((name) => name.endsWith('.jsonl')))
      this.add(join(folder, name), basename(name, '.jsonl'), { facts: { parentId } })
  }
}
