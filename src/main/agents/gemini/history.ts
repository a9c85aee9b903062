import { existsSync, statSync } from 'node:fs'
import { appendFile, rm } from 'node:fs/promises'
import { basename, join, relative } from 'node:path'
import type { LocatedSession, SessionHistory, StoreScan } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { UUID } from '../kit/session-ids'
import { copyWithin, endsItsLine, FileScan, fileFingerprint } from '../kit/transcript-files'
import { CHAT_NAME, chatsOf, projectOf, projectsIn, ROOT_MARKER, rootOf, storeOf } from './store'
import { isLegacy, readChat, resumableId } from './transcript'

/** A name holds only the start of the id, and each scan would otherwise open every chat. */
const knownIds = new Map<string, { stamp: string; id: string | null }>()

function idOf(file: string): string | null {
  const { size, ctimeMs } = statSync(file)
  const stamp = `${size} ${ctimeMs}`
  const known = knownIds.get(file)
  const id = known?.stamp === stamp ? known.id : resumableId(file)
  knownIds.set(file, { stamp, id })
  return id
}

function scan(store: string): StoreScan {
  const found = new FileScan()
  for (const project of projectsIn(store)) {
    const chats = join(project, 'chats')
    const cwd = rootOf(project)
    for (const name of found.namesIn(chats)) {
      const path = join(chats, name)
      const id = CHAT_NAME.test(name) && found.attempt(() => idOf(path))
      if (id && UUID.test(id)) found.add(path, id, { facts: { cwd } })
      // Subagents' chats are in a folder named after their parent.
      for (const child of UUID.test(name) ? found.namesIn(path) : []) {
        const childId = /^(.+)\.jsonl?$/.exec(child)?.[1]
        if (childId) found.add(join(path, child), childId, { facts: { cwd, parentId: name } })
      }
    }
  }
  // Resuming a chat of the older form leaves it beside its successor.
  const oldestFirst = found.sessions.toSorted((one, other) => one.changedAt - other.changedAt)
  const newest = new Map(oldestFirst.map((session) => [session.ids[0], session]))
  return { sessions: [...newest.values()], problems: found.problems }
}

function chatsIn({ id, store }: LocatedSession): string[] {
  const found = new FileScan()
  const chats = chatsOf(id, projectsIn(store), found)
  if (chats.length === 0 && found.problems.length > 0) throw new Error(found.problems[0])
  return chats
}

/** The chat, its subagents' chats, its plans and the tool output that it refers to. */
function pathsOf(chat: string, id: string): string[] {
  const beside = [`chats/${id}`, id, `tool-outputs/session-${id}`, `logs/session-${id}.jsonl`]
  return [chat, ...beside.map((path) => join(projectOf(chat), path))]
}

function copy(session: LocatedSession, toStore: string): void {
  // Oldest first, so that the copies' dates keep the order.
  for (const chat of chatsIn(session).toReversed()) {
    const project = projectOf(chat)
    const target = join(toStore, relative(session.store, project))
    const owner = rootOf(target)
    if (owner && owner !== rootOf(project))
      throw new Error(`${target} now holds the chats of ${owner}.`)
    const marker = owner ? [] : [join(project, ROOT_MARKER)]
    copyWithin([...marker, ...pathsOf(chat, session.id)], session.store, toStore)
  }
}

export const history: SessionHistory = {
  stores: (env) => [join(homeOf(env), '.gemini'), storeOf({ cwd: homeOf(env), env })],
  isStore: (folder) =>
    basename(folder) === '.gemini' &&
    namesIn(join(folder, 'tmp')).some((name) => existsSync(join(folder, 'tmp', name, 'chats'))),
  scan,
  read: ({ file }, from) => readChat(file, from),
  fingerprint: fileFingerprint,
  copy,
  // Its own list shows the summary, and makes one up only for a chat that has none.
  async rename(session, summary) {
    const [chat] = chatsIn(session)
    if (!chat) throw new Error('Its chat was not found.')
    if (isLegacy(chat)) throw new Error('Its chat is in an older form until it is next resumed.')
    const line = JSON.stringify({ $set: { summary } })
    await appendFile(chat, `${endsItsLine(chat) ? '' : '\n'}${line}\n`)
  },
  // Given an id that it does not list, `--delete-session` takes the leading digits for a position.
  async remove(session) {
    for (const path of chatsIn(session).flatMap((chat) => pathsOf(chat, session.id)))
      await rm(path, { recursive: true, force: true })
  },
}
