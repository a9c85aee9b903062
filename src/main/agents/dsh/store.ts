// A session is a folder, `sessions/<project>/<id>`. dsh finds it by id from any working folder.

import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import { withHome } from '../../base/home'
import type {
  CommandParts,
  Environment,
  Invocation,
  SessionLookup,
  SessionRef,
} from '../descriptor'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'

type Place = Pick<Invocation, 'cwd' | 'env'>

/** The terminal interface makes bare UUIDs, and dsh's own profiles put a word in front. */
export const SESSION_ID = /^(session-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/
const LOG = /^session(\.v\d+)?\.jsonl(\.zstd)?$/

export function storeOf({ cwd, env }: Place): string {
  const named = withHome(env.DSH_HOME?.trim() || '~/.dsh', homeOf(env))
  return resolve(cwd, named)
}

export function storeVariables(store: string, place: Place): Omit<CommandParts, 'args'> {
  return { env: store === storeOf(place) ? {} : { DSH_HOME: store } }
}

function hasLog(folder: string): boolean {
  return namesIn(folder).some((name) => LOG.test(name) && statSync(join(folder, name)).size > 0)
}

/** The log is compressed, so only its presence is checked. */
export async function findSession(
  { id, store: known }: SessionRef,
  env: Environment,
  cwd: string = homeOf(env),
): Promise<SessionLookup> {
  const store = known ?? storeOf({ cwd, env })
  const root = resolve(cwd, env.DSH_TUI_SESSION_ROOT || join(store, 'sessions'))
  try {
    return SESSION_ID.test(id) && namesIn(root).some((project) => hasLog(join(root, project, id)))
      ? { kind: 'found', session: { id, store }, title: null }
      : { kind: 'missing', searched: root }
  } catch (error) {
    return { kind: 'unreadable', cause: messageOf(error) }
  }
}
