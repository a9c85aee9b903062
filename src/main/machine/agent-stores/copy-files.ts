// Private copies of sessions, on disk. Each copy is a folder laid out as the agent's own store.
// All but `listCopies` touch the agent's store, and so run only in a helper process.

import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import type { SessionHistory } from '../../agents/history-contract'
import { namesIn, parseJson, textOrEmpty } from '../../agents/kit/files'
import { findAgent } from '../../agents/lookup'
import { makePrivateFolder, writePrivateFile } from '../../base/files'
import { keyText } from '../store/session-keys'

const label = z.object({
  version: z.literal(1),
  agent: z.string(),
  store: z.string(),
  id: z.string(),
  title: z.string().nullable(),
  madeAt: z.number(),
  /** How far a kept copy has got. Copies made by 0.1.0 have no mark. */
  mark: z.string().optional(),
  /** When the agent was last seen to have rewritten the session, as for a rewind. */
  rewrittenAt: z.number().nullish(),
})

export interface SessionCopy extends z.infer<typeof label> {
  folder: string
}

/** Where one session's copy is, or would be. */
export interface CopyAddress {
  /** The folder of kept copies, or the trash. */
  shelf: string
  key: SessionKey
}

export function historyOf(agent: string): SessionHistory {
  const history = findAgent(agent)?.history
  if (!history) throw new Error(`This version of Reprise cannot copy sessions of "${agent}".`)
  return history
}

/** The same for every path to the session's store. */
export function placeOf({ shelf, key }: CopyAddress): string {
  return join(shelf, createHash('sha256').update(keyText(key)).digest('hex').slice(0, 24))
}

function copyAt(place: string): SessionCopy | null {
  const read = parseJson(textOrEmpty(join(place, 'copy.json')), label)
  return read && { ...read, folder: join(place, 'store') }
}

export function listCopies(shelf: string): SessionCopy[] {
  return namesIn(shelf).flatMap((name) => copyAt(join(shelf, name)) ?? [])
}

export function findCopy(address: CopyAddress): SessionCopy | null {
  return copyAt(placeOf(address))
}

export function writeLabel(
  address: CopyAddress,
  fields: Pick<SessionCopy, 'title' | 'mark' | 'rewrittenAt'>,
): void {
  const written = { version: 1, ...keyOf(address.key), madeAt: Date.now(), ...fields }
  writePrivateFile(join(placeOf(address), 'copy.json'), JSON.stringify(written))
}

export function makeCopy(request: CopyAddress & { title: string | null }): void {
  const { key, title } = request
  const place = placeOf(request)
  makePrivateFolder(join(place, 'store'))
  historyOf(key.agent).copy(key, join(place, 'store'))
  // The label comes last, so that a first copy that was cut short does not count as a copy.
  writeLabel(request, { title })
}

export function putCopyBack(address: CopyAddress, copy = findCopy(address)): void {
  const { key } = address
  if (!copy) throw new Error(`There is no copy of session ${key.id}.`)
  // The store may be on a drive that is not mounted, and a new store would lack the agent's config.
  if (!existsSync(key.store)) throw new Error(`${key.store} does not exist.`)
  historyOf(key.agent).copy({ id: copy.id, store: copy.folder }, key.store)
}

/** For a session that has gone from its store: whether the user removed it in the agent. */
export function wasDeleted(copy: SessionCopy): boolean {
  try {
    return (
      historyOf(copy.agent).wasDeleted?.(copy, { store: copy.folder, madeAt: copy.madeAt }) ?? false
    )
  } catch {
    // A store that cannot be read says nothing of what the user wants.
    return false
  }
}
