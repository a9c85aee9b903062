// Transcripts are `sessions/<year>/<month>/<day>/rollout-<time>-<id>.jsonl`.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { headerIn, lastEntries } from '../kit/json-lines'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { type Place, type StoreVariables, storeAbove, storeNamedBy } from '../kit/store-location'
import { remove, rename, wasDeleted } from './changes'
import { filesOf, listThreads, threadIn, transcriptsIn } from './threads'
import { interpret } from './transcript'

const Header = z.object({
  type: z.literal('session_meta'),
  payload: z.object({ id: z.string(), thread_source: z.string().nullish() }),
})
const IndexEntry = z.object({ id: z.string(), thread_name: z.string() })

const DATE_LEVELS = 3

export function storeOf(place: Place): string {
  return storeNamedBy('CODEX_HOME', '.codex', place)
}

export function storeHolding(transcript: string): string | null {
  return storeAbove(transcript, 'sessions', DATE_LEVELS)
}

export function storeVariables(store: string | null, place: Place): StoreVariables {
  const isImplied = store === resolve(homeOf(place.env), '.codex') && store === storeOf(place)
  return { env: store === null || isImplied ? {} : { CODEX_HOME: store } }
}

function searchNewestFirst(folder: string, ending: string, levels: number): string | null {
  for (const name of namesIn(folder).sort().reverse()) {
    const path = join(folder, name)
    if (name.endsWith(ending)) return path
    const found = levels > 0 && /^\d+$/.test(name) && searchNewestFirst(path, ending, levels - 1)
    if (found) return found
  }
  return null
}

export function findTranscript(store: string, id: string): string | null {
  return searchNewestFirst(join(store, 'sessions'), `-${id}.jsonl`, DATE_LEVELS)
}

/** Only its transcript tells a side chat or a subagent (`aside`) from a fork. */
export function kindOfThread(transcript: string): 'main' | 'aside' | 'unknown' {
  try {
    const header = headerIn(transcript, Header)
    if (!header) return 'unknown'
    return (header.payload.thread_source ?? 'user') === 'user' ? 'main' : 'aside'
  } catch {
    return 'unknown'
  }
}

export const sessions: JsonlStore = jsonlStore({
  storeOf,
  isStore: (folder) =>
    existsSync(join(folder, 'session_index.jsonl')) ||
    namesIn(join(folder, 'sessions')).some((name) => /^\d{4}$/.test(name)),
  list: listThreads,
  interpret,
  transcriptsOf: ({ store, id }) => [findTranscript(store, id) ?? []].flat(),
  // The header is all that Codex needs: a fork's turns are in its parent's transcript.
  isResumable: (transcript, { id }) => headerIn(transcript, Header)?.payload.id === id,
  titleOf(_, { store, id }) {
    const entries = lastEntries(join(store, 'session_index.jsonl'), IndexEntry)
    return entries.findLast((entry) => entry.id === id)?.thread_name
  },
  searched: ({ store }) => join(store, 'sessions'),
  filesOf,
  // By id, since archiving moves a transcript to another folder.
  lacks: ({ file, toStore }) => !transcriptsIn(toStore).has(threadIn(file)),
  wasDeleted,
  rename,
  remove,
})
