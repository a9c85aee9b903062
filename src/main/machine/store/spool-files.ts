// The files of the spool: `<pane>.<event>.event`, holding a line of "token pid event", then the payload.
import { lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Tool events carry the tool's whole input and output. */
export const MAX_BODY_BYTES = 8 * 1024 * 1024

/** A forwarder renames its draft at once. One that is older was left by a full disk or a crash. */
const DRAFT_ABANDONED_MS = 5000

export function changedAt(file: string): number {
  return lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
}

/** @param draftsBefore drafts that were last changed before this time count too */
export function eventFiles(
  folder: string,
  draftsBefore = Date.now() - DRAFT_ABANDONED_MS,
): string[] {
  const counts = (name: string): boolean =>
    name.endsWith('.event') ||
    (name.endsWith('.part') && changedAt(join(folder, name)) < draftsBefore)
  try {
    return readdirSync(folder).filter(counts)
  } catch {
    return []
  }
}

export function paneOf(name: string): string {
  return name.slice(0, name.indexOf('.'))
}

/** Null when the file is cut short, or is not an event. */
export function readEventFile(file: string): { heading: string[]; body: unknown } | null {
  try {
    // A container could leave a pipe here, and reading that would never end.
    const stats = lstatSync(file)
    if (!stats.isFile() || stats.size > MAX_BODY_BYTES) return null
    const text = readFileSync(file, 'utf8')
    const headingEnd = text.indexOf('\n')
    const heading = text.slice(0, headingEnd).split(' ')
    return { heading, body: JSON.parse(text.slice(headingEnd)) }
  } catch {
    return null
  }
}

/** For a start: the panes whose agent reported something that can no longer be read. */
export function panesWithCutEvents(folder: string): Set<string> {
  const isCut = (name: string): boolean => readEventFile(join(folder, name)) === null
  return new Set(eventFiles(folder, Number.POSITIVE_INFINITY).filter(isCut).map(paneOf))
}
