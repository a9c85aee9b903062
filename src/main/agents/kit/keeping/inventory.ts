// Lists a session's files one by one, and matches those of a store with those of a copy.
import { existsSync } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import type { LocatedSession } from '../../history-contract'
import { filesUnder } from '../copy-files'
import { plainName } from '../file-bytes'
import type { KeptLayout, SessionFiles, Transcript } from './layout'
import { isLog } from './log-bytes'

export interface Item extends Transcript {
  /** Relative to the store. */
  path: string
  role: 'transcript' | 'needed' | 'other'
  isShared: boolean
}

/** A file of the copy, and where the store has or had it. */
export interface Pair {
  kept: Item
  stored: string
}

/** Only those that exist. */
export function transcriptsAmong({ own, transcripts }: SessionFiles): Transcript[] {
  const named =
    transcripts ??
    own
      .filter(isLog)
      .slice(0, 1)
      .map((file) => ({ file }))
  return named.filter(({ file }) => existsSync(file))
}

/** The files that exist. Transcripts come last and in order, so a session that is half put back is not found. */
export function inventoryOf(layout: KeptLayout, session: LocatedSession): Item[] {
  const files = layout.filesOf(session)
  const shared = new Set(filesUnder(files.shared ?? []))
  const transcripts = transcriptsAmong(files)
  const itemOf = (transcript: Transcript, role: Item['role']): Item => {
    const { file } = transcript
    return { ...transcript, role, path: relative(session.store, file), isShared: shared.has(file) }
  }
  const others = [...new Set([...shared, ...filesUnder(files.own)])]
    .filter((file) => !transcripts.some((transcript) => transcript.file === file))
    .map((file) => itemOf({ file }, files.needed?.includes(file) ? 'needed' : 'other'))
  return [...others, ...transcripts.map((transcript) => itemOf(transcript, 'transcript'))]
}

/** What stays the same when an agent moves or packs a file: its path from the session's id on, or else its name. */
function lastingPart(path: string, id: string): string {
  const parts = plainName(path).split(sep)
  const at = parts.findIndex((part) => part.includes(id))
  return at < 0 ? basename(plainName(path)) : parts.slice(at).join(sep)
}

/** A file that the store has in another folder, as after a change of project, is matched with it there. */
export function pairUp({ id, store }: LocatedSession, inStore: Item[], inCopy: Item[]): Pair[] {
  const storedPaths = new Set(inStore.map(({ path }) => path))
  const keptPaths = new Set(inCopy.map(({ path }) => path))
  const newcomers = inStore.filter(({ path }) => !keptPaths.has(path))
  const moved = new Map(newcomers.map(({ path, file }) => [lastingPart(path, id), file]))
  return inCopy.map((kept) => {
    const inPlace = join(store, kept.path)
    if (storedPaths.has(kept.path) || existsSync(inPlace)) return { kept, stored: inPlace }
    const part = lastingPart(kept.path, id)
    const stored = moved.get(part) ?? inPlace
    moved.delete(part)
    return { kept, stored }
  })
}
