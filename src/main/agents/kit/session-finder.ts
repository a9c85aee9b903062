// What every `findSession` that looks in files has in common.
import { messageOf } from '../../../shared/protocol/messages'
import type { AgentDescriptor, Environment, SessionLookup } from '../descriptor'
import type { LocatedSession } from '../history-contract'
import { homeOf } from './environment'
import { FileScan } from './file-scan'
import type { Place } from './store-location'

export type SessionFinder = AgentDescriptor['findSession']

export interface Search extends LocatedSession {
  env: Environment
  /** The folder in which the session would resume, when that is known. */
  cwd: string | undefined
  /** For reads whose failure should not end the search. */
  scan: FileScan
}

/** A session is `missing` only if every read succeeded. After a failure it is `unreadable`. */
export function sessionFinder(
  storeOf: (place: Place) => string,
  lookUp: (search: Search) => SessionLookup,
): SessionFinder {
  return async (session, env, cwd) => {
    const store = session.store ?? storeOf({ cwd: cwd ?? homeOf(env), env })
    const scan = new FileScan()
    try {
      const lookup = lookUp({ id: session.id, store, env, cwd, scan })
      const [cause] = scan.problems
      return cause && lookup.kind !== 'found' ? { kind: 'unreadable', cause } : lookup
    } catch (error) {
      return { kind: 'unreadable', cause: messageOf(error) }
    }
  }
}
