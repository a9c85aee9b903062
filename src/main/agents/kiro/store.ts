// The V3 engine keeps `sessions/<hash of the folder>/<id>/`, and V2 `sessions/cli/<id>.*`.

import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { SessionLookup } from '../descriptor'
import { namesIn, parseJson, textOrEmpty, unlessMissing } from '../kit/files'
import { hasEntry } from '../kit/json-lines'
import { type Search, type SessionFinder, sessionFinder } from '../kit/session-finder'
import { UUID } from '../kit/session-ids'
import { type Place, realFolder, type StoreVariables, storeNamedBy } from '../kit/store-location'

/** `cli_` is for a V2 session that V3 has imported. */
export const SESSION_ID = /^(sess_|cli_)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(_\w+)?$/

const Titled = z.object({ title: z.string() })
/** V3 files the first prompt as `session_start`. */
const V3Turn = z.object({
  payload: z.object({ type: z.enum(['session_start', 'user', 'assistant']) }),
})
const V2Turn = z.object({ kind: z.enum(['Prompt', 'AssistantMessage', 'Compaction']) })

export function isV3Id(id: string): boolean {
  return !UUID.test(id)
}

export function storeOf(place: Place): string {
  return storeNamedBy('KIRO_HOME', '.kiro', place)
}

export function storeVariables(store: string, place: Place): StoreVariables {
  return { env: store === storeOf(place) ? {} : { KIRO_HOME: store } }
}

function bucketOf(cwd: string): string {
  return createHash('sha256').update(realFolder(cwd)).digest('hex').slice(0, 16)
}

function hasTurn(log: string, turn: z.ZodType<object>): boolean {
  return unlessMissing(() => hasEntry(log, turn)) ?? false
}

function lookUp({ id, store, cwd }: Search): SessionLookup {
  const sessions = join(store, 'sessions')
  const found = (tip: string, details: string): SessionLookup => {
    const title = parseJson(textOrEmpty(details), Titled)?.title ?? null
    return { kind: 'found', session: { id: tip, store }, title }
  }
  if (!SESSION_ID.test(id)) return { kind: 'missing', searched: sessions }

  // A V2 session that has been opened in V3 goes on there, under this id.
  const v3Id = isV3Id(id) ? id : `sess_${id}`
  for (const bucket of cwd ? [bucketOf(cwd)] : namesIn(sessions)) {
    const folder = join(sessions, bucket, v3Id)
    const details = join(folder, 'session.json')
    if (hasTurn(join(folder, 'messages.jsonl'), V3Turn) && existsSync(details))
      return found(v3Id, details)
  }
  if (isV3Id(id)) {
    const searched = cwd && `${join(sessions, bucketOf(cwd))}, where Kiro looks from ${cwd}`
    return { kind: 'missing', searched: searched || sessions }
  }
  const stem = join(sessions, 'cli', id)
  return hasTurn(`${stem}.jsonl`, V2Turn) && existsSync(`${stem}.json`)
    ? found(id, `${stem}.json`)
    : { kind: 'missing', searched: join(sessions, 'cli') }
}

export const findSession: SessionFinder = sessionFinder(storeOf, lookUp)
