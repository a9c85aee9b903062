import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession, SessionFacts } from '../history-contract'
import { namesIn, parseJson, pathsIn, textOrEmpty } from '../kit/files'
import { hasEntry } from '../kit/json-lines'
import { type JsonlStore, jsonlStore, type SessionFiles } from '../kit/jsonl-store'
import { UUID } from '../kit/session-ids'
import {
  CHAT,
  folderOf,
  groupsIn,
  holdsSession,
  SUMMARY,
  sessionsIn,
  storeOf,
  UPDATES,
} from './folders'
import { GROUP_LABEL } from './move'
import { tookBack } from './rewrites'
import { changeSummary, readSummary, summaryIfReadable } from './summary'
import { interpret, isContext } from './transcript'

const Prompt = z.object({
  params: z.object({ update: z.object({ sessionUpdate: z.literal('user_message_chunk') }) }),
})
const Subagent = z.object({
  parent_session_id: z.string(),
  child_session_id: z.string().regex(UUID),
})

/** A subagent has a session's folder of its own. Only its parent's folder links the two. */
function subagentsOf(folder: string, id: string): string[] {
  return pathsIn(join(folder, 'subagents')).flatMap((path) => {
    const subagent = parseJson(textOrEmpty(join(path, 'meta.json')), Subagent)
    return subagent?.parent_session_id === id ? subagent.child_session_id : []
  })
}

/** The session's folder, then its subagents'. */
export function foldersOf(session: LocatedSession): string[] {
  const folder = folderOf(session)
  if (!folder) return []
  const ofSubagents = subagentsOf(folder, session.id).flatMap((id) => {
    const beside = join(dirname(folder), id)
    return holdsSession(beside) ? beside : (folderOf({ ...session, id }) ?? [])
  })
  return [folder, ...ofSubagents]
}

function filesOf(session: LocatedSession): SessionFiles {
  const folders = foldersOf(session)
  const [folder] = folders
  if (!folder) return { own: [] }
  return {
    own: folders.flatMap(pathsIn).filter((path) => !path.endsWith('.lock')),
    shared: [join(dirname(folder), GROUP_LABEL)],
    // The chat is kept first, while the copy of the updates can still explain a rewrite.
    transcripts: [CHAT, UPDATES].map((name) => ({ file: join(folder, name) })),
    needed: [join(folder, SUMMARY)],
  }
}

function factsOf(folder: string): SessionFacts {
  const summary = summaryIfReadable(folder)
  if (!summary) return {}
  const { info, generated_title: title, title_is_manual } = summary
  return { cwd: info.cwd, ...(title && (title_is_manual ? { name: title } : { title })) }
}

export const sessions: JsonlStore = jsonlStore({
  storeOf,
  isStore: (store) =>
    groupsIn(store).some((group) =>
      namesIn(group).some((id) => UUID.test(id) && holdsSession(join(group, id))),
    ),
  list(store, scan) {
    const found = groupsIn(store).flatMap((group) =>
      scan
        .namesIn(group)
        .filter((id) => UUID.test(id))
        .map((id) => ({ id, folder: join(group, id) })),
    )
    const parents = new Map<string, string>()
    for (const { id, folder } of found)
      for (const child of scan.attempt(() => subagentsOf(folder, id)) ?? []) parents.set(child, id)
    for (const { id, folder } of found) {
      const parentId = parents.get(id)
      const facts = { ...factsOf(folder), ...(parentId && { parentId }) }
      scan.add(join(folder, UPDATES), id, { facts })
    }
  },
  interpret,
  isContext,
  transcriptsOf: ({ store, id }) => groupsIn(store).map((group) => join(group, id, UPDATES)),
  isResumable: (updates) => hasEntry(updates, Prompt) && readSummary(dirname(updates)) !== null,
  titleOf: (updates) => readSummary(dirname(updates))?.generated_title,
  searched: ({ store }) => sessionsIn(store),
  filesOf,
  tookBack,
  // Writes what `/rename` writes.
  async rename(session, title) {
    const folder = folderOf(session)
    if (!folder) throw new Error(`Session ${session.id} is not in ${sessionsIn(session.store)}.`)
    changeSummary(folder, () => ({ generated_title: title, title_is_manual: true }))
  },
  // Takes the locks too. The parent goes last, since only its files name the subagents.
  async remove(session) {
    for (const folder of foldersOf(session).toReversed())
      await rm(folder, { recursive: true, force: true })
  },
})
