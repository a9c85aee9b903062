// Transcripts are `sessions/<folder>/<id>.jsonl`.
import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import type { LocatedSession } from '../history-contract'
import { homeOf } from '../kit/environment'
import { namesIn, pathsIn } from '../kit/files'
import { hasEntry } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { UUID } from '../kit/session-ids'
import type { Place, StoreVariables } from '../kit/store-location'
import { headerOf, interpret } from './transcript'

const SESSION_FILE = /\.(jsonl|settings\.json(\.bak)?)$/
const SETTINGS_FILE = /\.settings\.json(\.bak)?$/

/** Hooks leave messages too, with no content. After `/compact` there is only a summary. */
const Turn = z.union([
  z.object({
    type: z.literal('message'),
    message: z
      .object({
        content: z.union([z.string(), z.array(z.unknown()).min(1)]),
        visibility: z.string().optional(),
      })
      .refine(({ visibility }) => visibility !== 'user_only'),
  }),
  z.object({ type: z.literal('compaction_state') }),
])

export function storeOf({ cwd, env }: Place): string {
  return resolve(cwd, env.FACTORY_HOME_OVERRIDE || homeOf(env), '.factory')
}

export function storeVariables(store: string, place: Place): StoreVariables {
  return { env: store === storeOf(place) ? {} : { FACTORY_HOME_OVERRIDE: dirname(store) } }
}

function idOf(name: string): string | null {
  const id = basename(name, '.jsonl')
  return name.endsWith('.jsonl') && UUID.test(id) ? id : null
}

/** Droid looks in every project's folder, and in `sessions` itself, where early versions wrote. */
function foldersIn(store: string): string[] {
  const sessions = join(store, 'sessions')
  return [sessions, ...pathsIn(sessions).filter((path) => !SESSION_FILE.test(path))]
}

function transcriptsOf({ store, id }: LocatedSession): string[] {
  return foldersIn(store)
    .map((folder) => join(folder, `${id}.jsonl`))
    .filter(existsSync)
}

/** A transcript's caller never changes, so each header is read once. */
const knownCallers = new Map<string, string | undefined>()

function callerOf(transcript: string): string | undefined {
  const header = knownCallers.has(transcript) ? null : headerOf(transcript)
  if (header) knownCallers.set(transcript, header.callingSessionId)
  return knownCallers.get(transcript)
}

/** A session's transcript and settings, and those of its subagents, which lie in the same folder. */
function familyIn(folder: string, id: string): string[] {
  const names = namesIn(folder)
  const callers = names.flatMap((name) => {
    const child = idOf(name)
    return child ? [{ child, caller: callerOf(join(folder, name)) }] : []
  })
  const family = new Set([id])
  for (const member of family) {
    for (const { child, caller } of callers) if (caller === member) family.add(child)
  }
  return names
    .filter((name) => SESSION_FILE.test(name))
    .filter((name) => family.has(name.slice(0, name.indexOf('.'))))
    .map((name) => join(folder, name))
}

export const sessions: JsonlStore = jsonlStore({
  storeOf,
  isStore: (folder) => basename(folder) === '.factory' && namesIn(folder).includes('sessions'),
  list(store, scan) {
    for (const folder of foldersIn(store)) {
      for (const name of scan.namesIn(folder)) {
        const id = idOf(name)
        if (id) scan.add(join(folder, name), id)
        else if (!SETTINGS_FILE.test(name)) scan.passOver(join(folder, name))
      }
    }
  },
  interpret,
  transcriptsOf,
  isResumable: (transcript) => hasEntry(transcript, Turn),
  titleOf: (transcript) => headerOf(transcript)?.title,
  searched: ({ store }) => join(store, 'sessions'),
  // Reprise deletes these files itself, since Droid has no command that deletes a session.
  filesOf(session) {
    const files = transcriptsOf(session)
    return {
      own: files.flatMap((file) => familyIn(dirname(file), session.id)),
      transcripts: files.map((file) => ({ file })),
    }
  },
})
