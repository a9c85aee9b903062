// Each session is a folder, `sessions/GROUP/ID`. A group holds the sessions of one working folder.
import { existsSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { Environment, SessionRef } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { namesIn } from '../kit/files'
import { atHome, type Place, storeNamedBy } from '../kit/store-location'

/** What a resume gives the model. Grok writes this file anew for a rewind or a compaction. */
export const CHAT = 'chat_history.jsonl'
/** What a resume shows on screen. This file only grows. */
export const UPDATES = 'updates.jsonl'
/** The title and the working folder. Grok refuses a session whose summary it cannot read. */
export const SUMMARY = 'summary.json'

export function storeOf(place: Place): string {
  return storeNamedBy('GROK_HOME', '.grok', place)
}

export function locate({ id, store }: SessionRef, env: Environment): LocatedSession {
  return { id, store: store ?? storeOf(atHome(env)) }
}

export function sessionsIn(store: string): string {
  return join(store, 'sessions')
}

/** Whether Grok made this working folder, as it does for `--worktree`. */
export function isWorktree(store: string, cwd: string): boolean {
  return cwd.startsWith(join(store, 'worktrees', sep))
}

export function groupsIn(store: string): string[] {
  return namesIn(sessionsIn(store)).map((name) => join(sessionsIn(store), name))
}

/** A session that has been moved leaves an empty folder in its kept copy. */
export function holdsSession(folder: string): boolean {
  return [UPDATES, CHAT, SUMMARY].some((name) => existsSync(join(folder, name)))
}

export function folderOf({ store, id }: LocatedSession): string | undefined {
  return groupsIn(store)
    .map((group) => join(group, id))
    .find(holdsSession)
}
