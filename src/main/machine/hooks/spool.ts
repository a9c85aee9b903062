// Events that a forwarder could not deliver: `<pane>.<event>.event` files holding a line of
// "token pid event", then the payload.
import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { hashToken } from '../launch/tokens'
import { type HookRequest, MAX_BODY_BYTES, parsePid } from './listener'

export interface SpooledEvent {
  /** The same for as long as the file is there. */
  key: string
  /** Null when the file is not an event. */
  request: (HookRequest & { tokenHash: string }) | null
  remove(): void
}

/** A forwarder renames its draft at once. One that is older was left by a full disk or a crash. */
const DRAFT_ABANDONED_MS = 5000

function changedAt(file: string): number {
  return lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
}

/** @param draftsBefore drafts that were last changed before this time count too */
function eventFiles(folder: string, draftsBefore = Date.now() - DRAFT_ABANDONED_MS): string[] {
  const counts = (name: string): boolean =>
    name.endsWith('.event') ||
    (name.endsWith('.part') && changedAt(join(folder, name)) < draftsBefore)
  try {
    return readdirSync(folder).filter(counts)
  } catch {
    return []
  }
}

function paneOf(name: string): string {
  return name.slice(0, name.indexOf('.'))
}

function parseEvent(file: string): SpooledEvent['request'] {
  try {
    // A container could leave a pipe here, and reading that would never end.
    const stats = lstatSync(file)
    if (!stats.isFile() || stats.size > MAX_BODY_BYTES) return null
    const text = readFileSync(file, 'utf8')
    const headingEnd = text.indexOf('\n')
    const [token = '', pid, eventId = null] = text.slice(0, headingEnd).split(' ')
    const body: unknown = JSON.parse(text.slice(headingEnd))
    return { tokenHash: hashToken(token), pid: parsePid(pid), eventId, body }
  } catch {
    return null
  }
}

function removeEvent(file: string): void {
  try {
    rmSync(file, { force: true })
  } catch {
    // On a read-only disk it stays, and goes once it can.
  }
}

export function panesInSpool(folder: string): Set<string> {
  return new Set(eventFiles(folder).map(paneOf))
}

/** For a start: the panes whose agent reported something that can no longer be read. */
export function panesWithCutEvents(folder: string): Set<string> {
  const isCut = (name: string): boolean => parseEvent(join(folder, name)) === null
  return new Set(eventFiles(folder, Number.POSITIVE_INFINITY).filter(isCut).map(paneOf))
}

/** Oldest first. */
export function readSpool(folder: string, paneId: string): SpooledEvent[] {
  return eventFiles(folder)
    .filter((name) => name.startsWith(`${paneId}.`))
    .map((name) => join(folder, name))
    .map((file) => ({ file, at: changedAt(file) }))
    .sort((a, b) => a.at - b.at || a.file.localeCompare(b.file, 'en', { numeric: true }))
    .map(({ file, at }) => ({
      key: `${file} ${at}`,
      request: parseEvent(file),
      remove: () => removeEvent(file),
    }))
}
