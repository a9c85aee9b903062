import { existsSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import type { Database } from 'better-sqlite3'
import { messageOf } from '../../../../shared/protocol/messages'
import type { Environment, SessionLookup, SessionRef } from '../../descriptor'
import { homeOf } from '../environment'
import { readDatabase } from '../sqlite'
import { atHome, type Place, type StoreVariables } from '../store-location'
import { databaseName, databaseOf } from './database'
import type { Member } from './member'

export const SESSION_ID = /^ses_[0-9A-Za-z]+$/
const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/

export function realTitle(title: string | undefined): string | undefined {
  return title && !PLACEHOLDER_TITLE.test(title) ? title : undefined
}

export function storeOf(member: Member, { cwd, env }: Place): string {
  const data = resolve(cwd, env.XDG_DATA_HOME || resolve(homeOf(env), '.local', 'share'))
  const file = resolve(data, member.folder, env[`${member.prefix}_DB`] || databaseName(member))
  return basename(file) === databaseName(member) ? dirname(file) : file
}

/** `XDG_DATA_HOME` would also move the sign-in, and the data of every program that the agent runs. */
export function storeVariables(member: Member, store: string, place: Place): StoreVariables {
  return {
    env:
      store === storeOf(member, place)
        ? {}
        : { [`${member.prefix}_DB`]: databaseOf(member, store) },
  }
}

/** The folder that OpenCode works in for this session, wherever it is started. */
export function folderOf(member: Member, store: string, id: string): string | undefined {
  const query = 'SELECT directory FROM session WHERE id = ?'
  const read = (database: Database): string | undefined =>
    database.prepare<[string], string>(query).pluck().get(id)
  return readDatabase(databaseOf(member, store), read) ?? undefined
}

export async function findSession(
  member: Member,
  session: SessionRef,
  env: Environment,
  cwd?: string,
): Promise<SessionLookup> {
  const store = session.store ?? storeOf(member, atHome(env))
  try {
    const file = databaseOf(member, store)
    const row = readDatabase(file, (database) =>
      database
        .prepare<
          [string],
          { title: string; directory: string }
        >(`SELECT title, directory FROM session WHERE id = ?
          AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id)`)
        .get(session.id),
    )
    if (!row || !SESSION_ID.test(session.id)) return { kind: 'missing', searched: file }
    // Started elsewhere, OpenCode would show it, go back to its folder, and answer no prompt.
    if (cwd !== undefined && cwd !== row.directory && !existsSync(row.directory))
      return { kind: 'missing', searched: `a folder that exists: ${row.directory} has gone` }
    const title = realTitle(row.title) ?? null
    return { kind: 'found', session: { id: session.id, store }, title }
  } catch (error) {
    return { kind: 'unreadable', cause: `${store}: ${messageOf(error)}` }
  }
}
