// A chat is `chats/<hash of the folder>/<id>/store.db`. From any other folder, Cursor opens an
// empty chat under the same id, which no hook could tell from the real one.

import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import type { SessionLookup } from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn, parseJson, textOrEmpty, unlessMissing } from '../kit/files'
import { optionalText } from '../kit/loose-json'
import { type Search, type SessionFinder, sessionFinder } from '../kit/session-finder'
import { UUID } from '../kit/session-ids'
import { type Place, realFolder, type StoreVariables } from '../kit/store-location'

const Details = z.object({
  hasConversation: z.unknown().optional(),
  title: optionalText,
  cwd: optionalText,
})

export function storeOf({ cwd, env }: Place): string {
  if (env.CURSOR_CONFIG_DIR?.trim()) return resolve(cwd, env.CURSOR_CONFIG_DIR)
  if (env.XDG_CONFIG_HOME?.trim()) return resolve(cwd, env.XDG_CONFIG_HOME, 'cursor')
  return resolve(homeOf(env), '.cursor')
}

export function storeVariables(store: string, place: Place): StoreVariables {
  return { env: store === storeOf(place) ? {} : { CURSOR_CONFIG_DIR: store } }
}

function bucketOf(cwd: string): string {
  return createHash('md5').update(realFolder(cwd)).digest('hex')
}

/** Null unless the folder holds a conversation. Early versions wrote no `meta.json`. */
function chatIn(folder: string): z.infer<typeof Details> | null {
  if (!unlessMissing(() => statSync(join(folder, 'store.db')))?.size) return null
  const details = parseJson(textOrEmpty(join(folder, 'meta.json')), Details) ?? {}
  return details.hasConversation === false ? null : details
}

function lookUp({ id, store, cwd }: Search): SessionLookup {
  const chats = join(store, 'chats')
  if (!UUID.test(id)) return { kind: 'missing', searched: chats }
  const anywhere = (): z.infer<typeof Details> | undefined =>
    namesIn(chats).flatMap((bucket) => chatIn(join(chats, bucket, id)) ?? [])[0]
  const chat = cwd ? chatIn(join(chats, bucketOf(cwd), id)) : anywhere()
  if (chat) return { kind: 'found', session: { id, store }, title: chat.title ?? null }
  if (!cwd) return { kind: 'missing', searched: chats }
  const other = anywhere()
  const hint = other ? ` (it belongs to ${other.cwd ?? 'another folder'})` : ''
  const searched = `${join(chats, bucketOf(cwd))}, where Cursor looks from ${cwd}${hint}`
  return { kind: 'missing', searched }
}

export const findSession: SessionFinder = sessionFinder(storeOf, lookUp)
