// A session is a folder, `sessions/<project>/<id>`. dsh finds it by id from any working folder.
import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { SessionLookup } from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { type Search, type SessionFinder, sessionFinder } from '../kit/session-finder'
import { expandPath, type Place, type StoreVariables } from '../kit/store-location'

/** The terminal interface makes bare UUIDs, and dsh's own profiles put a word in front. */
export const SESSION_ID = /^(session-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/
const LOG = /^session(\.v\d+)?\.jsonl(\.zstd)?$/

export function storeOf(place: Place): string {
  return expandPath(place, place.env.DSH_HOME?.trim() || '~/.dsh')
}

export function storeVariables(store: string, place: Place): StoreVariables {
  return { env: store === storeOf(place) ? {} : { DSH_HOME: store } }
}

function hasLog(folder: string): boolean {
  return namesIn(folder).some((name) => LOG.test(name) && statSync(join(folder, name)).size > 0)
}

/** The log is compressed, so only its presence is checked. */
function lookUp({ id, store, env, cwd = homeOf(env) }: Search): SessionLookup {
  const root = resolve(cwd, env.DSH_TUI_SESSION_ROOT || join(store, 'sessions'))
  return SESSION_ID.test(id) && namesIn(root).some((project) => hasLog(join(root, project, id)))
    ? { kind: 'found', session: { id, store }, title: null }
    : { kind: 'missing', searched: root }
}

export const findSession: SessionFinder = sessionFinder(storeOf, lookUp)
