import { lstatSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import type { StoredSession, StoreScan } from '../history-contract'
import { namesIn, unlessMissing } from './files'

/** Also with a further ending, as a compressed file or a backup has. */
const TRANSCRIPT_NAME = /\.jsonl?(\.\w+)?$/
/** Drafts and locks, which come and go while an agent writes. */
const PASSING_NAME = /\.(tmp|part|lock)$/

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink()
  } catch {
    return false
  }
}

/** Collects a store's transcripts. What cannot be read is named, and hides nothing else. */
export class FileScan implements StoreScan {
  sessions: StoredSession[] = []
  readonly problems: string[] = []
  readonly unknown: string[] = []

  constructor(private readonly onProgress: () => void = () => {}) {}

  /** Null when the file is missing, or when reading fails. A failure is added to `problems`. */
  attempt<T>(read: () => T): T | null {
    this.onProgress()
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
    if (!stats && isLink(file)) this.unknown.push(file)
    if (!stats?.isFile()) return
    const { size, mtimeMs, ctimeMs } = stats
    const stamp = `${size} ${mtimeMs} ${ctimeMs}`
    this.sessions.push({ ids: [id], file, stamp, extent: size, changedAt: mtimeMs, ...details })
  }

  /** For a file among the transcripts that is not added. It is named if it may hold a conversation. */
  passOver(file: string): void {
    if (!TRANSCRIPT_NAME.test(file) || PASSING_NAME.test(file)) return
    const stats = this.attempt(() => statSync(file))
    if (stats?.isFile() && stats.size > 0) this.unknown.push(file)
  }

  /** Adds each `<id>.jsonl` in a folder as a subagent of `parentId`. */
  addSubagents(folder: string, parentId: string): void {
    for (const name of this.namesIn(folder).filter((name) => name.endsWith('.jsonl')))
      this.add(join(folder, name), basename(name, '.jsonl'), { facts: { parentId } })
  }
}
