// Chats are `tmp/<project>/chats/session-<time>-<start of the id>.jsonl`.

import { createHash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { homeOf } from '../kit/environment'
import { FileScan } from '../kit/file-scan'
import { namesIn, pathsIn, textOrEmpty } from '../kit/files'
import { headerIn, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore, type SessionFiles } from '../kit/jsonl-store'
import { UUID } from '../kit/session-ids'
import { type Place, realFolder, type StoreVariables } from '../kit/store-location'
import { appendLine } from '../kit/transcript-files'
import { untilChanged } from '../kit/until-changed'
import { usageIn } from './tokens'
import { isChat, isContext, isLegacy, readChat, resumableId, wasRewoundToStart } from './transcript'

const CHAT_NAME = /^session-.*\.jsonl?$/
/** Names the folder that a project's chats belong to. */
export const ROOT_MARKER = '.project_root'

const Header = z.object({ sessionId: z.string() })
const Summary = z.object({ $set: z.object({ summary: z.string() }) })

export function storeOf({ cwd, env }: Place): string {
  return resolve(cwd, env.GEMINI_CLI_HOME || homeOf(env), '.gemini')
}

export function storeVariables(store: string, place: Place): StoreVariables {
  // The macOS sandbox files chats there of its own accord.
  const sandboxed = join(dirname(storeOf(place)), '.cache', '.gemini')
  const isReached = store === storeOf(place) || store === sandboxed
  return { env: isReached ? {} : { GEMINI_CLI_HOME: dirname(store) } }
}

function projectsIn(store: string): string[] {
  return pathsIn(join(store, 'tmp'))
}

function projectOf(chat: string): string {
  return dirname(dirname(chat))
}

export function rootOf(project: string): string | undefined {
  return textOrEmpty(join(project, ROOT_MARKER)).replaceAll('\0', '').trim() || undefined
}

/** A folder as a marker names it. */
export function rootFor(cwd: string): string {
  return process.platform === 'win32' ? realFolder(cwd).toLowerCase() : realFolder(cwd)
}

function belongsTo(project: string, cwd: string): boolean {
  const root = rootOf(project)
  const folder = realFolder(cwd)
  // Older versions named a project after its folder's hash, and left no marker.
  if (!root) return basename(project) === createHash('sha256').update(folder).digest('hex')
  return root === rootFor(cwd)
}

/** A name holds only the start of the id, and each scan would otherwise open every chat. */
const idOf = untilChanged(resumableId)
const isKnownChat = untilChanged(isChat)
const namesOfChats = untilChanged(namesIn)

/** The chats whose names hold the start of this id, newest first. */
function chatsNamedAfter(id: string, projects: string[], scan: FileScan): string[] {
  const changedAt = (file: string): number => scan.attempt(() => statSync(file).mtimeMs) ?? 0
  const start = id.slice(0, 8)
  return projects
    .flatMap((project) => {
      const folder = join(project, 'chats')
      return (scan.attempt(() => namesOfChats(folder)) ?? [])
        .filter((name) => name.includes(start) && CHAT_NAME.test(name))
        .map((name) => join(folder, name))
    })
    .sort((a, b) => changedAt(b) - changedAt(a))
}

/** Oldest first, and also those with no turn, such as a chat whose only turn failed. */
export function everyChatNamedAfter({ id, store }: LocatedSession): string[] {
  return chatsNamedAfter(id, projectsIn(store), new FileScan()).toReversed()
}

/** The files that hold a turn of this session, newest first. A resume also makes a file with none. */
export function chatsOf({ id, store }: LocatedSession): string[] {
  const scan = new FileScan()
  const chats = chatsNamedAfter(id, projectsIn(store), scan).filter(
    (chat) => scan.attempt(() => resumableId(chat)) === id,
  )
  if (chats.length === 0 && scan.problems.length > 0) throw new Error(scan.problems[0])
  return chats
}

function list(store: string, scan: FileScan): void {
  for (const project of projectsIn(store)) {
    const chats = join(project, 'chats')
    const cwd = rootOf(project)
    for (const name of scan.namesIn(chats)) {
      const path = join(chats, name)
      const id = CHAT_NAME.test(name) && scan.attempt(() => idOf(path))
      if (id && UUID.test(id)) scan.add(path, id, { facts: { cwd } })
      else if (id !== null || !scan.attempt(() => isKnownChat(path))) scan.passOver(path)
      // Subagents' chats are in a folder named after their parent.
      for (const child of UUID.test(name) ? scan.namesIn(path) : []) {
        const childId = /^(.+)\.jsonl?$/.exec(child)?.[1]
        if (childId) scan.add(join(path, child), childId, { facts: { cwd, parentId: name } })
      }
    }
  }
  // Resuming a chat of the older form leaves it beside its successor.
  const oldestFirst = scan.sessions.toSorted((a, b) => a.changedAt - b.changedAt)
  const newest = new Map(oldestFirst.map((session) => [session.ids[0], session]))
  scan.sessions = [...newest.values()]
}

/** The session's chats that hold no turn: all was taken back, or the file is damaged. Oldest first. */
function turnlessChatsOf(session: LocatedSession): string[] {
  return everyChatNamedAfter(session).filter(
    (chat) => (headerIn(chat, Header)?.sessionId ?? session.id) === session.id,
  )
}

/** The chats, their subagents' chats, their plans and the tool output that they refer to. */
function filesOf(session: LocatedSession): SessionFiles {
  const { id } = session
  const beside = [`chats/${id}`, id, `tool-outputs/session-${id}`, `logs/session-${id}.jsonl`]
  // Oldest first, so that the copies' dates keep the order.
  const resumable = chatsOf(session).toReversed()
  const chats = resumable.length > 0 ? resumable : turnlessChatsOf(session)
  const markers = chats.map((chat) => join(projectOf(chat), ROOT_MARKER))
  // A chat of the older form is one document, which a resume writes out as a log.
  const logs = chats.filter((chat) => !isLegacy(chat))
  return {
    own: chats.flatMap((chat) => [chat, ...beside.map((path) => join(projectOf(chat), path))]),
    shared: markers,
    transcripts: (resumable.length > 0 ? logs.slice(-1) : logs).map((file) => ({ file })),
    needed: logs.length > 0 ? markers : [...markers, ...chats],
  }
}

export const sessions: JsonlStore = jsonlStore({
  usageIn,
  storeOf,
  isStore: (folder) =>
    basename(folder) === '.gemini' &&
    namesIn(join(folder, 'tmp')).some((name) => existsSync(join(folder, 'tmp', name, 'chats'))),
  list,
  isContext,
  read: ({ file }, from) => readChat(file, from),
  transcriptsOf({ store, id, cwd, scan }) {
    const isInReach = (project: string): boolean => !cwd || belongsTo(project, cwd)
    return chatsNamedAfter(id, projectsIn(store).filter(isInReach), scan)
  },
  isResumable: (chat, { id }) => resumableId(chat) === id,
  titleOf: (chat) => lastEntries(chat, Summary).at(-1)?.$set.summary,
  searched: ({ store, cwd }) => join(store, 'tmp') + (cwd ? `, among the chats of ${cwd}` : ''),
  // Reprise deletes these files itself. Given an id that Gemini CLI does not list, `--delete-session`
  // takes the leading digits for a position.
  filesOf,
  // A project's name can since have gone to another folder, which must not get this session.
  lacks({ file, target }) {
    const owner = rootOf(dirname(target))
    if (owner && owner !== rootOf(dirname(file)))
      throw new Error(`${dirname(target)} now holds the chats of ${owner}.`)
    return !owner
  },
  // Putting the copy back would undo the rewind. On quitting, Gemini CLI may remove such a chat.
  wasDeleted: (session, copy) =>
    [session, { id: session.id, store: copy.store }].some(
      (place) => chatsOf(place).length === 0 && turnlessChatsOf(place).some(wasRewoundToStart),
    ),
  // Gemini CLI's list shows the summary, and generates a summary only for a chat that has none.
  async rename(session, summary) {
    const [chat] = chatsOf(session)
    if (!chat) throw new Error('Its chat was not found.')
    if (isLegacy(chat)) throw new Error('Its chat is in an older form until it is next resumed.')
    await appendLine(chat, { $set: { summary } })
  },
})
