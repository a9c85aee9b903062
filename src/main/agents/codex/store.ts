import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import type {
  CommandParts,
  Environment,
  Invocation,
  SessionLookup,
  SessionRef,
} from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { firstEntry, lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'

type Place = Pick<Invocation, 'cwd' | 'env'>

const Header = z.object({
  type: z.literal('session_meta'),
  payload: z.object({ id: z.string(), thread_source: z.string().nullish() }),
})
const IndexEntry = z.object({ id: z.string(), thread_name: z.string() })

/** Transcripts are at `<store>/sessions/<year>/<month>/<day>/rollout-<time>-<id>.jsonl`. */
const DATE_LEVELS = 3

export function defaultStore(env: Environment): string {
  return resolve(homeOf(env), '.codex')
}

export function storeOf({ cwd, env }: Place): string {
  return env.CODEX_HOME ? resolve(cwd, env.CODEX_HOME) : defaultStore(env)
}

export function folderOf(session: SessionRef, env: Environment): string {
  return session.store ?? storeOf({ cwd: homeOf(env), env })
}

export function storeHolding(transcript: string): string | null {
  const sessions = resolve(transcript, ...Array<string>(DATE_LEVELS + 1).fill('..'))
  return basename(sessions) === 'sessions' ? dirname(sessions) : null
}

export function storeVariables(store: string | null, place: Place): Omit<CommandParts, 'args'> {
  const isImplied = store === defaultStore(place.env) && store === storeOf(place)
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
    const header = firstEntry(transcript, Header)
    if (typeof header === 'string') return 'unknown'
    return (header.payload.thread_source ?? 'user') === 'user' ? 'main' : 'aside'
  } catch {
    return 'unknown'
  }
}

function titleOf(store: string, id: string): string | null {
  try {
    const entries = lastEntries(join(store, 'session_index.jsonl'), IndexEntry)
    return entries.findLast((entry) => entry.id === id)?.thread_name || null
  } catch {
    return null
  }
}

export async function findSession(session: SessionRef, env: Environment): Promise<SessionLookup> {
  const { id } = session
  const store = folderOf(session, env)
  try {
    const transcript = UUID.test(id) ? findTranscript(store, id) : null
    // The header is all that Codex needs: a fork's turns are in its parent's transcript.
    const header = transcript ? firstEntry(transcript, Header) : 'absent'
    if (typeof header === 'string' || header.payload.id !== id) {
      return { kind: 'missing', searched: join(store, 'sessions') }
    }
    return { kind: 'found', session: { id, store }, title: titleOf(store, id) }
  } catch (error) {
    return { kind: 'unreadable', cause: messageOf(error) }
  }
}
