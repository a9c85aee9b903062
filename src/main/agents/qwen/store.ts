// Transcripts are `projects/<folder, with dashes>/chats/<id>.jsonl`.

import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn, pathsIn } from '../kit/files'
import { hasEntry, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore, type SessionFiles } from '../kit/jsonl-store'
import { stringOf } from '../kit/loose-json'
import { UUID } from '../kit/session-ids'
import { findSetting } from '../kit/settings-files'
import {
  atHome,
  expandPath,
  type Place,
  realFolder,
  type StoreVariables,
} from '../kit/store-location'
import { appendLine } from '../kit/transcript-files'
import { untilChanged } from '../kit/until-changed'
import { usageIn } from './tokens'
import { interpret, isContext } from './transcript'

/** Such as `<id>.runtime.json`. */
const SIDE_FILE = /^[0-9a-f-]{36}\.(?!json)/

const Message = z.object({ type: z.enum(['user', 'assistant']), message: z.object({}) })
const Title = z.object({
  subtype: z.literal('custom_title'),
  systemPayload: z.object({ customTitle: z.string() }),
})
export const Link: z.ZodType<{ uuid: string; cwd: string; version?: string }> = z.object({
  uuid: z.string(),
  cwd: z.string(),
  version: z.string().optional(),
})

export function configFolder(place: Place): string {
  return expandPath(place, place.env.QWEN_HOME || '~/.qwen')
}

/** The project's settings, then the user's. */
export function settingsFiles(place: Place): string[] {
  return [join(place.cwd, '.qwen'), configFolder(place)].map((folder) =>
    join(folder, 'settings.json'),
  )
}

export function storeOf(place: Place): string {
  const moved =
    place.env.QWEN_RUNTIME_DIR ||
    stringOf(findSetting(settingsFiles(place), 'advanced', 'runtimeOutputDir')?.value)
  return moved ? expandPath(place, moved) : configFolder(place)
}

/** This variable moves the sessions alone: settings and the sign-in stay where they are. */
export function storeVariables(store: string, place: Place): StoreVariables {
  return { env: store === storeOf(place) ? {} : { QWEN_RUNTIME_DIR: store } }
}

export function projectName(cwd: string): string {
  return (process.platform === 'win32' ? cwd.toLowerCase() : cwd).replace(/[^a-zA-Z0-9]/g, '-')
}

function projectsIn(store: string): string[] {
  return pathsIn(join(store, 'projects'))
}

/** Where the session's transcript may be. The files need not exist. */
export function transcriptsIn({ store, id }: LocatedSession): string[] {
  return projectsIn(store).map((project) => join(project, 'chats', `${id}.jsonl`))
}

const namesOfChats = untilChanged(namesIn)

/** The transcript, the files named after it, its subagents, backups of edited files, to-dos and plan. */
function filesOf({ store, id }: LocatedSession): SessionFiles {
  const inProjects = projectsIn(store).flatMap((project) => {
    const chats = join(project, 'chats')
    if (!existsSync(join(chats, `${id}.jsonl`))) return []
    const named = namesOfChats(chats)
      .filter((name) => name.startsWith(`${id}.`))
      .map((name) => join(chats, name))
    return [...named, join(project, 'subagents', id)]
  })
  const transcripts = inProjects
    .filter((path) => basename(path) === `${id}.jsonl`)
    .map((file) => ({ file }))
  const beside = [`file-history/${id}`, `todos/${id}.json`, `plans/${id}.md`]
  return { own: [...inProjects, ...beside.map((path) => join(store, path))], transcripts }
}

/** Writes the record that `/rename` writes. A resume follows `parentUuid` back from the last record. */
async function rename(session: LocatedSession, customTitle: string): Promise<void> {
  const transcript = filesOf(session).own.find((path) => path.endsWith(`${session.id}.jsonl`))
  const last = transcript && lastEntries(transcript, Link).at(-1)
  if (!transcript || !last) throw new Error('The end of its transcript could not be read.')
  await appendLine(transcript, {
    ...last,
    uuid: randomUUID(),
    parentUuid: last.uuid,
    sessionId: session.id,
    timestamp: new Date().toISOString(),
    type: 'system',
    subtype: 'custom_title',
    systemPayload: { customTitle, titleSource: 'manual' },
  })
}

export const sessions: JsonlStore = jsonlStore({
  usageIn,
  storeOf,
  // Settings can move the store too, and earlier sessions are still in the usual folder.
  stores: (env) => [join(homeOf(env), '.qwen'), storeOf(atHome(env))],
  isStore: (folder) => projectsIn(folder).some((project) => existsSync(join(project, 'chats'))),
  list(store, scan) {
    for (const project of projectsIn(store)) {
      for (const name of scan.namesIn(join(project, 'chats'))) {
        const id = name.replace(/\.jsonl$/, '')
        const path = join(project, 'chats', name)
        if (UUID.test(id)) scan.add(path, id)
        else if (!SIDE_FILE.test(name)) scan.passOver(path)
      }
      for (const parentId of scan.namesIn(join(project, 'subagents')))
        scan.addSubagents(join(project, 'subagents', parentId), parentId)
    }
    // Early versions filed chats as Gemini CLI does.
    for (const project of scan.namesIn(join(store, 'tmp'))) {
      const chats = join(store, 'tmp', project, 'chats')
      for (const name of scan.namesIn(chats)) scan.passOver(join(chats, name))
    }
  },
  interpret,
  transcriptsOf({ store, id, cwd }) {
    const projects = cwd
      ? [join(store, 'projects', projectName(realFolder(cwd)))]
      : projectsIn(store)
    return projects.map((project) => join(project, 'chats', `${id}.jsonl`))
  },
  isResumable: (transcript) => hasEntry(transcript, Message),
  titleOf: (transcript) => lastEntries(transcript, Title).at(-1)?.systemPayload.customTitle,
  searched: ({ store, cwd }) =>
    join(store, 'projects') + (cwd ? `, among the sessions of ${cwd}` : ''),
  // Reprise deletes these files itself, since Qwen Code deletes a session only from inside its interface.
  filesOf,
  isContext,
  rename,
})
