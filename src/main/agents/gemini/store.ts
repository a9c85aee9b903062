// Chats are `tmp/<project>/chats/session-<time>-<start of the id>.jsonl`.
import { realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import type {
  CommandParts,
  Environment,
  Invocation,
  SessionLookup,
  SessionRef,
} from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn, textOrEmpty, unlessMissing } from '../kit/files'
import { lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'
import { FileScan } from '../kit/transcript-files'
import { resumableId } from './transcript'

type Place = Pick<Invocation, 'cwd' | 'env'>

export const CHAT_NAME = /^session-.*\.jsonl?$/
/** Names the folder that a project's chats belong to. */
export const ROOT_MARKER = '.project_root'

const Summary = z.object({ $set: z.object({ summary: z.string() }) })

export function storeOf({ cwd, env }: Place): string {
  return resolve(cwd, env.GEMINI_CLI_HOME || homeOf(env), '.gemini')
}

export function storeVariables(store: string, place: Place): Omit<CommandParts, 'args'> {
  // The macOS sandbox files chats there of its own accord.
  const sandboxed = join(dirname(storeOf(place)), '.cache', '.gemini')
  const isReached = store === storeOf(place) || store === sandboxed
  return { env: isReached ? {} : { GEMINI_CLI_HOME: dirname(store) } }
}

export function projectsIn(store: string): string[] {
  return namesIn(join(store, 'tmp')).map((name) => join(store, 'tmp', name))
}

export function projectOf(chat: string): string {
  return dirname(dirname(chat))
}

export function rootOf(project: string): string | undefined {
  return textOrEmpty(join(project, ROOT_MARKER)).trim() || undefined
}

function belongsTo(project: string, cwd: string): boolean {
  const root = rootOf(project)
  const folder = unlessMissing(() => realpathSync(cwd)) ?? cwd
  return root === (process.platform === 'win32' ? folder.toLowerCase() : folder)
}

/** The files that hold a turn of this session, newest first. A resume also makes one without. */
export function chatsOf(id: string, projects: string[], scan = new FileScan()): string[] {
  if (!UUID.test(id)) return []
  const changedAt = (file: string): number => scan.attempt(() => statSync(file).mtimeMs) ?? 0
  return projects
    .flatMap((project) => {
      const folder = join(project, 'chats')
      return scan.namesIn(folder).map((name) => join(folder, name))
    })
    .filter((file) => CHAT_NAME.test(basename(file)) && basename(file).includes(id.slice(0, 8)))
    .filter((file) => scan.attempt(() => resumableId(file)) === id)
    .sort((one, other) => changedAt(other) - changedAt(one))
}

export async function findSession(
  { id, store: named }: SessionRef,
  env: Environment,
  cwd?: string,
): Promise<SessionLookup> {
  const store = named ?? storeOf({ cwd: cwd ?? homeOf(env), env })
  const scan = new FileScan()
  const all = scan.attempt(() => projectsIn(store)) ?? []
  const projects = all.filter((project) => !cwd || scan.attempt(() => belongsTo(project, cwd)))
  const [chat] = chatsOf(id, projects, scan)
  if (chat) {
    const title = scan.attempt(() => lastEntries(chat, Summary))?.at(-1)?.$set.summary ?? null
    return { kind: 'found', session: { id, store }, title }
  }
  const [cause] = scan.problems
  if (cause) return { kind: 'unreadable', cause }
  const among = cwd ? `, among the chats of ${cwd}` : ''
  return { kind: 'missing', searched: `${join(store, 'tmp')}${among}` }
}
