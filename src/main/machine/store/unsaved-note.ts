// Tells the next start what the database could not take. The note is a file of blanks, made in
// advance and overwritten in place, which needs no free space. A second one outside the state
// folder serves when that folder is read-only or gone.
import { rmSync, truncateSync, writeFileSync } from 'node:fs'
import * as z from 'zod'
import { parseJson } from '../../agents/kit/files'
import { readIfPresent, writePrivateFile } from '../../base/files'
import type { StatePaths } from '../../platform/paths'
import { digestOf } from './record-digest'
import { titleOf } from './record-labels'
import type { PaneRecord } from './records'

/** Room for some 300 panes. */
const NOTE_BYTES = 64 * 1024
const BLANK = Buffer.alloc(NOTE_BYTES, ' ')
const TITLE_LENGTH = 60

const unsavedPane = z.object({
  id: z.string(),
  title: z.string(),
  digest: z.string(),
  sessionId: z.string().nullable(),
  hadTurns: z.boolean(),
})
const noteSchema = z.object({
  since: z.number().nullable(),
  cause: z.string().nullable(),
  /** Null when the note could not say, so that any pane may be affected. */
  panes: z.array(unsavedPane).nullable(),
})

export type UnsavedPane = z.infer<typeof unsavedPane>
export type Unsaved = z.infer<typeof noteSchema>

const NO_DETAILS: Unsaved = { since: null, cause: null, panes: null }

/** Null when the last host saved all that it had. */
export function readUnsaved(paths: StatePaths): Unsaved | null {
  const notes = [paths.unsavedNoteOutside, paths.unsavedNote].flatMap((file) => {
    const bytes = attempt(() => readIfPresent(file))
    if (!bytes || bytes.equals(BLANK)) return []
    return parseJson(bytes.toString(), noteSchema) ?? NO_DETAILS
  })
  return notes.find(({ panes }) => panes) ?? notes[0] ?? null
}

/** Null on failure. The user already hears of a disk that fails, from the store. */
function attempt<T>(action: () => T): T | null {
  try {
    return action()
  } catch {
    return null
  }
}

export class UnsavedNote {
  private failure: Pick<Unsaved, 'since' | 'cause'> | null = null
  private written = ''
  private isBlank = false

  /** @param earlier the last host's note, which stands until a commit has stored what it says */
  constructor(
    private readonly paths: StatePaths,
    private earlier: Unsaved | null,
  ) {}

  /** @param withTurns the panes whose turns are waiting to be stored */
  write(cause: string, records: PaneRecord[], withTurns: Set<string>): void {
    const { earlier, paths } = this
    this.failure ??= { since: earlier?.since ?? Date.now(), cause }
    const own = records.map((record) => ({
      id: record.id,
      title: titleOf(record).slice(0, TITLE_LENGTH),
      digest: digestOf(record),
      sessionId: record.session?.hadTurn ? record.session.id : null,
      hadTurns: withTurns.has(record.id),
    }))
    const all = [...(earlier?.panes ?? []), ...own].map(
      (pane) => [JSON.stringify(pane), pane] as const,
    )
    const panes = earlier && !earlier.panes ? null : [...new Map(all).values()]
    const text = JSON.stringify({ ...this.failure, panes })
    if (text === this.written) return
    this.written = text
    this.isBlank = false

    const padded = Buffer.from(BLANK)
    const fits = padded.write(text) === Buffer.byteLength(text)
    const inPlace = (): unknown =>
      writeFileSync(paths.unsavedNote, padded, { flag: 'r+', flush: true })
    if (fits && attempt(inPlace) !== null) {
      attempt(() => rmSync(paths.unsavedNoteOutside, { force: true }))
      return
    }
    // A file system that copies on write needs space even for that. An empty note is a note too.
    attempt(() => truncateSync(paths.unsavedNote))
    if (attempt(() => writePrivateFile(paths.unsavedNoteOutside, text)) === null)
      attempt(() => rmSync(paths.unsavedNoteOutside, { force: true }))
  }

  /** After each commit. It does its work once, and again after a failure. */
  clear(): void {
    if (this.isBlank) return
    this.earlier = null
    this.failure = null
    this.written = ''
    const { unsavedNote, unsavedNoteOutside } = this.paths
    attempt(() => rmSync(unsavedNoteOutside, { force: true }))
    // With no room for a new note, the old one must still go.
    if (attempt(() => writePrivateFile(unsavedNote, BLANK)) === null) {
      const inPlace = (): unknown => writeFileSync(unsavedNote, BLANK, { flag: 'r+', flush: true })
      if (attempt(inPlace) === null) attempt(() => rmSync(unsavedNote, { force: true }))
    }
    this.isBlank = true
  }
}
