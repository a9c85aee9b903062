// Finds the stores, and lists what each has now.

import { readdirSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { isInFolder, type UnknownFile } from '../../../../shared/protocol/history'
import { messageOf } from '../../../../shared/protocol/messages'
import type { AgentDescriptor, Environment } from '../../../agents/descriptor'
import type { SessionHistory, StoredSession } from '../../../agents/history-contract'
import { homeOf } from '../../../agents/kit/environment'
import { unlessMissing } from '../../../agents/kit/files'
import { AGENTS } from '../../../agents/registry'
import { withHome } from '../../../base/home'
import { listCopies, wasDeleted } from '../../agent-stores/copy-files'
import type { Visits } from './visits'

export interface StorePlaces {
  /** The login's environment. */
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
  /** Files that look like transcripts, but that no reader takes. */
  unknown: UnknownFile[]
  /** For a session that was not found: whether it is in a place that could not be read. */
  isOutOfSight(session: FoundSession): boolean
}

/** Notes a failure as a problem with `what`, and gives null for it. */
type Attempt = <T>(what: string, place: string, read: () => T) => T | null

function storesInFolder(agent: AgentDescriptor, history: SessionHistory, folder: string): string[] {
  const asStore = history.isStore(folder) ? agent.variables.store.map((name) => [name, folder]) : []
  return history.stores({ HOME: folder, USERPROFILE: folder, ...Object.fromEntries(asStore) })
}

/** @returns the stores from each source, with null for a source that could not be read */
function storesOf(
  agent: AgentDescriptor,
  history: SessionHistory,
  { env, used, folders }: StorePlaces,
  attempt: Attempt,
): (string[] | null)[] {
  const what = `${agent.name}'s folder`
  return [
    attempt(what, what, () => history.stores(env)),
    used.flatMap((one) => (one.agent === agent.id ? one.store : [])),
    ...folders.map((folder) =>
      attempt(`${what} in ${folder}`, folder, () => storesInFolder(agent, history, folder)),
    ),
  ]
}

/** @param keptFolder where Reprise's kept copies are */
export function surveyStores(places: StorePlaces, keptFolder: string, visits: Visits): Survey {
  const sessions: FoundSession[] = []
  const problems: string[] = []
  const unknown: UnknownFile[] = []
  const troubled = new Set<string>()
  const attempt: Attempt = (what, place, read) => {
    try {
      return visits.visit(place, read)
    } catch (error) {
      problems.push(`${what} cannot be read: ${messageOf(error)}`)
      return null
    }
  }
  const copies = listCopies(keptFolder)
  const home = homeOf(places.env)
  const named = places.folders.map((folder) => resolve(home, withHome(folder, home)))
  const folders = named.filter((folder) =>
    attempt(`A folder in "historyFolders", ${folder},`, folder, () => readdirSync(folder)),
  )
  const hungFolders = named.filter((folder) => visits.skipped.includes(folder))

  for (const descriptor of Object.values(AGENTS)) {
    const { id: agent, name, history } = descriptor
    if (!history) continue
    const sources = storesOf(descriptor, history, { ...places, folders }, attempt)
    if (sources.includes(null)) troubled.add(agent)
    const paths = sources.flatMap((source) => source ?? [])
    for (const [realPath, [store = realPath]] of Map.groupBy(paths, (one) =>
      visits.realPath(one),
    )) {
      const scan = attempt(`${name}'s store in ${store}`, store, () =>
        history.scan(store, () => visits.announce(store)),
      )
      if (!scan || scan.problems.length > 0) troubled.add(`${agent} ${store}`)
      if (!scan) continue
      for (const stored of scan.sessions) sessions.push({ agent, store, stored, onlyKept: false })
      for (const path of scan.unknown ?? []) unknown.push({ agent, path })
      for (const problem of scan.problems)
        problems.push(`Part of ${name}'s store cannot be read: ${problem}`)

      const ids = new Set(scan.sessions.flatMap((one) => one.ids))
      const lost = copies.filter(
        (copy) =>
          copy.agent === agent && !ids.has(copy.id) && visits.realPath(copy.store) === realPath,
      )
      for (const copy of lost) {
        const inCopy = attempt('A kept copy', store, () =>
          wasDeleted(copy) ? [] : history.scan(copy.folder).sessions,
        )
        const own = inCopy?.find((one) => one.ids.includes(copy.id))
        // A branch's database also holds the conversation it came from, which may have been deleted.
        const isAncestor = (one: StoredSession): boolean =>
          one !== own && one.file === own?.file && !one.facts?.parentId
        for (const stored of inCopy?.filter((one) => !ids.has(one.ids[0]) && !isAncestor(one)) ??
          [])
          sessions.push({ agent, store, stored, onlyKept: true })
      }
    }
  }
  const isOutOfSight = (session: FoundSession): boolean =>
    troubled.has(session.agent) ||
    hungFolders.some((folder) => isInFolder(session.store, folder)) ||
    (troubled.has(`${session.agent} ${session.store}`) && !isKnownGone(session, visits))
  return { sessions, problems, unknown, isOutOfSight }
}

function isKnownGone({ store, stored }: FoundSession, visits: Visits): boolean {
  try {
    return visits.visit(store, () => unlessMissing(() => statSync(stored.file))) === null
  } catch {
    return false
  }
}
