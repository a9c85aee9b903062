// Events that a forwarder could not deliver.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { hashToken } from '../launch/tokens'
import { changedAt, eventFiles, paneOf, readEventFile } from '../store/spool-files'
import { type HookRequest, parsePid } from './listener'

export interface SpooledEvent {
  /** The same for as long as the file is there. */
  key: string
  /** Null when the file is not an event. */
  request: (HookRequest & { tokenHash: string }) | null
  remove(): void
}

function parseEvent(file: string): SpooledEvent['request'] {
  const event = readEventFile(file)
  if (!event) return null
  const [token = '', pid, eventId = null] = event.heading
  return { tokenHash: hashToken(token), pid: parsePid(pid), eventId, body: event.body }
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
