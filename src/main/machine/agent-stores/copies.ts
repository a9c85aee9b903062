// Private copies of sessions. Each is a folder laid out as the agent's own store.

import { createHash } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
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
})

export interface SessionCopy extends z.infer<typeof label> {
  folder: string
}

function historyOf(agent: string): SessionHistory {
  const history = findAgent(agent)?.history
  if (!history) throw new Error(`This version of Reprise cannot copy sessions of "${agent}".`)
  return history
}

/** `make` and `putBack` block, so they run on the index's thread. */
export class SessionCopies {
  constructor(private readonly root: string) {}

  list(): SessionCopy[] {
    return namesIn(this.root).flatMap((name) => this.read(join(this.root, name)) ?? [])
  }

  find(key: SessionKey): SessionCopy | null {
    return this.read(this.placeOf(key))
  }

  /** @param from a folder to copy from in place of the session's store */
  make(key: SessionKey, title: string | null, from = key.store): void {
    const place = this.placeOf(key)
    const madeAt = Date.now()
    makePrivateFolder(join(place, 'store'))
    historyOf(key.agent).copy({ id: key.id, store: from }, join(place, 'store'))
    // Last, so that a first copy that was cut short is not taken for one.
    writePrivateFile(
      join(place, 'copy.json'),
      JSON.stringify({ version: 1, ...keyOf(key), title, madeAt }),
    )
  }

  putBack(key: SessionKey): void {
    const copy = this.find(key)
    if (!copy) throw new Error(`There is no copy of session ${key.id}.`)
    // It may be a drive that is not mounted, and a store made here would lack the agent's config.
    if (!existsSync(key.store)) throw new Error(`${key.store} does not exist.`)
    historyOf(key.agent).copy({ id: copy.id, store: copy.folder }, key.store)
  }

  /** For a session that has gone from its store: whether the user removed it in the agent. */
  wasDeleted(copy: SessionCopy): boolean {
    try {
      return (
        historyOf(copy.agent).wasDeleted?.(copy, { store: copy.folder, madeAt: copy.madeAt }) ??
        false
      )
    } catch {
      // A store that cannot be read says nothing of what the user wants.
      return false
    }
  }

  remove(key: SessionKey): void {
    rmSync(this.placeOf(key), { recursive: true, force: true })
  }

  private placeOf(key: SessionKey): string {
    return join(this.root, createHash('sha256').update(keyText(key)).digest('hex').slice(0, 24))
  }

  private read(place: string): SessionCopy | null {
    const read = parseJson(textOrEmpty(join(place, 'copy.json')), label)
    return read && { ...read, folder: join(place, 'store') }
  }
}
