import { basename, dirname, resolve } from 'node:path'
import { homeOf } from '../common/environment'
import { messageOf } from '../common/files'
import type {
  CommandParts,
  Environment,
  Invocation,
  SessionLookup,
  SessionRef,
} from '../descriptor'
import { DATABASE_NAME, databaseOf, readDatabase } from './database'

type Place = Pick<Invocation, 'cwd' | 'env'>

export const SESSION_ID = /^ses_[0-9A-Za-z]+$/
const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/

export function realTitle(title: string | undefined): string | undefined {
  return title && !PLACEHOLDER_TITLE.test(title) ? title : undefined
}

export function storeOf({ cwd, env }: Place): string {
  const data = resolve(cwd, env.XDG_DATA_HOME || resolve(homeOf(env), '.local', 'share'))
  const file = resolve(data, 'opencode', env.OPENCODE_DB || DATABASE_NAME)
  return basename(file) === DATABASE_NAME ? dirname(file) : file
}

/** `XDG_DATA_HOME` would also move the sign-in, and the data of every program that the agent runs. */
export function storeVariables(store: string, place: Place): Omit<CommandParts, 'args'> {
  return { env: store === storeOf(place) ? {} : { OPENCODE_DB: databaseOf(store) } }
}

export async function findSession(session: SessionRef, env: Environment): Promise<SessionLookup> {
  const store = session.store ?? storeOf({ cwd: homeOf(env), env })
  try {
    const file = databaseOf(store)
    const row = readDatabase(file, (database) =>
      database
        .prepare<[string], { title: string }>(`SELECT title FROM session WHERE id = ?
          AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id)`)
        .get(session.id),
    )
    if (!row || !SESSION_ID.test(session.id)) return { kind: 'missing', searched: file }
    const title = realTitle(row.title) ?? null
    return { kind: 'found', session: { id: session.id, store }, title }
  } catch (error) {
    return { kind: 'unreadable', cause: `${store}: ${messageOf(error)}` }
  }
}
