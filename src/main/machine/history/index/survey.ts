// Finds the stores, and lists what each has now.

import { readdirSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { messageOf } from '../../../../shared/protocol/messages'
import type { AgentDescriptor, Environment } from '../../../agents/descriptor'
import type { SessionHistory, StoredSession } from '../../../agents/history-contract'
import { homeOf } from '../../../agents/kit/environment'
import { unlessMissing } from '../../../agents/kit/files'
import { AGENTS } from '../../../agents/registry'
import { withHome } from '../../../base/home'
import { canonical } from '../../../platform/paths'
import type { SessionCopies } from '../../agent-stores/copies'

export interface StorePlaces {
  /** A login's. */
  env: Environment
  /** From the settings: each is a store, or a home folder that has some. */
  folders: string[]
  /** Stores that panes have used. */
  used: { agent: string; store: string }[]
}

export interface FoundSession {
  agent: string
  store: string
  stored: StoredSession
  /** `stored` is Reprise's copy. */
  onlyKept: boolean
}

export interface Survey {
  sessions: FoundSession[]
  problems: string[]
  /** It was not found, but is in a place that could not be read. */
  isOutOfSight(session: FoundSession): boolean
}

function storesOf(agent: AgentDescriptor, history: SessionHistory, places: StorePlaces): string[] {
  const inFolder = (folder: string): string[] => {
    const asStore = history.isStore(folder)
      ? agent.variables.store.map((name) => [name, folder])
      : []
    return history.stores({ HOME: folder, USERPROFILE: folder, ...Object.fromEntries(asStore) })
  }
  const all = [
    ...history.stores(places.env),
    ...places.used.flatMap((one) => (one.agent === agent.id ? one.store : [])),
    ...places.folders.flatMap(inFolder),
  ]
  return [...Map.groupBy(all, canonical).values()].flatMap((names) => names[0] ?? [])
}

export function surveyStores(places: StorePlaces, kept: SessionCopies): Survey {
  const sessions: FoundSession[] = []
  const problems: string[] = []
  const troubled = new Set<string>()
  const attempt = <T>(what: string, read: () => T): T | null => {
    try {
      return read()
    } catch (error) {
      problems.push(`${what} cannot be read: ${messageOf(error)}`)
      return null
    }
  }
  const home = homeOf(places.env)
  const folders = places.folders
    .map((folder) => resolve(home, withHome(folder, home)))
    .filter((folder) => attempt('A folder in "historyFolders"', () => readdirSync(folder)))
  const copies = kept.list()

  for (const descriptor of Object.values(AGENTS)) {
    const { id: agent, name, history } = descriptor
    if (!history) continue
    const stores = attempt(`${name}'s folder`, () =>
      storesOf(descriptor, history, { ...places, folders }),
    )
    if (!stores) troubled.add(agent)
    for (const store of stores ?? []) {
      const scan = attempt(`${name}'s store in ${store}`, () => history.scan(store))
      for (const stored of scan?.sessions ?? [])
        sessions.push({ agent, store, stored, onlyKept: false })
      for (const problem of scan?.problems ?? [])
        problems.push(`Part of ${name}'s store cannot be read: ${problem}`)
      if (!scan || scan.problems.length > 0) troubled.add(`${agent} ${store}`)

      const ids = new Set(scan?.sessions.flatMap((one) => one.ids))
      const lost = copies.filter(
        (copy) =>
          copy.agent === agent && !ids.has(copy.id) && canonical(copy.store) === canonical(store),
      )
      for (const copy of scan ? lost.filter((one) => !kept.wasDeleted(one)) : []) {
        const inCopy = attempt('A kept copy', () => history.scan(copy.folder).sessions) ?? []
        for (const stored of inCopy.filter((one) => !ids.has(one.ids[0])))
          sessions.push({ agent, store, stored, onlyKept: true })
      }
    }
  }
  const isOutOfSight = ({ agent, store, stored }: FoundSession): boolean =>
    troubled.has(agent) || (troubled.has(`${agent} ${store}`) && !isKnownGone(stored.file))
  return { sessions, problems, isOutOfSight }
}

function isKnownGone(file: string): boolean {
  try {
    return unlessMissing(() => statSync(file)) === null
  } catch {
    return false
  }
}
