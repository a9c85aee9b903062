// A profile's conversations are in `state.db`, or, from old versions, in `sessions/<id>.jsonl`.

import { existsSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Database } from 'better-sqlite3'
import { parseDocument } from 'yaml'
import { messageOf } from '../../../shared/protocol/messages'
import type { Environment, Invocation } from '../descriptor'
import type { LocatedSession, SessionHistory, Step, StoredSession } from '../history-contract'
import { copyWithin } from '../kit/copy-files'
import { FileScan } from '../kit/file-scan'
import { readText, textOrEmpty } from '../kit/files'
import { causeIn, type ProgramOutput, runProgram } from '../kit/run-program'
import { listSessions, readDatabase } from '../kit/sqlite'
import { copyRows, type Pair, readBoth } from '../kit/sqlite-keeping'
import { atHome } from '../kit/store-location'
import { fileFingerprint, readLines } from '../kit/transcript-files'
import { wasRemoved } from './changes'
import { listConversations } from './conversations'
import { databaseOf, schemaVersionOf } from './database'
import { rowStore } from './keeping'
import { interpret, messagesFingerprint, readMessages } from './messages'
import { homeIn, namedProfilesOf, nativeRoot, pinStore, rootOf } from './profiles'

const MEMORIES = ['memories/USER.md', 'memories/MEMORY.md', 'SOUL.md']
/** The schema of Hermes 0.19, which prunes only when told to. */
const LAST_SCHEMA_UNPRUNED = 22
const RETENTION_DAYS = 90
const SECONDS_A_DAY = 86_400
const LEGACY = 'It is in the format of an older Hermes, which Hermes no longer resumes.'

function conversationsIn(store: string): StoredSession[] {
  const file = databaseOf(store)
  try {
    return listSessions(file, (database) => listConversations(database, file))
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`)
  }
}

function legacyFile(store: string, id: string): string {
  return join(store, 'sessions', `${basename(id)}.jsonl`)
}

function scan(store: string): FileScan {
  const found = new FileScan()
  for (const session of found.attempt(() => conversationsIn(store)) ?? [])
    found.sessions.push(session)
  const inDatabase = new Set(found.sessions.flatMap(({ ids }) => ids))
  for (const name of found.namesIn(join(store, 'sessions'))) {
    const id = basename(name, '.jsonl')
    if (id !== name && !inDatabase.has(id))
      found.add(legacyFile(store, id), id, { facts: { unresumable: LEGACY } })
  }
  const profile = basename(dirname(store)) === 'profiles' ? basename(store) : 'default'
  for (const path of MEMORIES) {
    const facts = { name: `${basename(path)} (${profile})` }
    found.add(join(store, path), `${profile}/${basename(path)}`, { kind: 'memory', facts })
  }
  return found
}

function read(session: StoredSession, from: number): Iterable<Step> {
  const { file, kind, extent } = session
  if (file.endsWith('.jsonl')) return readLines(file, from, interpret)
  if (kind !== 'memory') return readMessages(session, from)
  const text = readText(file).replace(/\r\n?/g, '\n').replace(/^§$/gm, '')
  return from > 0 ? [] : [{ position: 0, end: extent, entries: [{ role: 'assistant', text }] }]
}

function fingerprint(session: StoredSession, position: number): string {
  if (session.kind === 'memory') return session.stamp
  const isFile = session.file.endsWith('.jsonl')
  return isFile ? fileFingerprint(session, position) : messagesFingerprint(session, position)
}

function stores(env: Environment): string[] {
  const home = homeIn(atHome(env))
  const roots = [nativeRoot(env), rootOf(home, env)]
  return [home, ...roots.flatMap((root) => [root, ...namedProfilesOf(root)])]
}

function daysIdle(database: Database, id: string): number {
  const query = 'SELECT max(timestamp) FROM messages WHERE session_id = ?'
  const lastAt = database.prepare<[string], number>(query).pluck().get(id) ?? 0
  return (Date.now() / 1000 - lastAt) / SECONDS_A_DAY
}

/** Pruning leaves the same traces as a delete, so a session that was old enough counts as pruned. */
function mayHaveBeenPruned(home: string, { store, copy }: Pair, id: string): boolean {
  const config = parseDocument(textOrEmpty(join(home, 'config.yaml')))
  const setting = config.getIn(['sessions', 'auto_prune'])
  if (setting === true) return true
  const hasPruned = store.prepare("SELECT 1 FROM state_meta WHERE key = 'last_auto_prune'").get()
  const isOnByDefault = setting !== false && (schemaVersionOf(store) ?? 0) > LAST_SCHEMA_UNPRUNED
  const days = Number(config.getIn(['sessions', 'retention_days']) ?? RETENTION_DAYS)
  return Boolean(hasPruned || isOnByDefault) && !(daysIdle(copy, id) < days)
}

/** A session goes because of the user, pruning, a reset or a lost log. */
function wasDeleted(
  { store, id }: LocatedSession,
  copy: { store: string; madeAt: number },
): boolean {
  const file = databaseOf(store)
  const hasTrace = readBoth(
    file,
    databaseOf(copy.store),
    (pair) => wasRemoved(pair, id) && !mayHaveBeenPruned(store, pair, id),
  )
  return hasTrace === true && statSync(file).birthtimeMs <= copy.madeAt
}

/** `hermes sessions` exits with 0 even when it refuses, so callers read the store back. */
function sessionsCommand(
  store: string,
  agent: Invocation,
  words: string[],
): Promise<ProgramOutput> {
  const { args, env } = pinStore(store, agent)
  return runProgram({
    ...agent,
    args: [...args, 'sessions', ...words],
    env: { ...agent.env, ...env },
  })
}

function rowOf(store: string, id: string): { title: string | null } | null | undefined {
  return readDatabase(databaseOf(store), (database) =>
    database
      .prepare<[string], { title: string | null }>('SELECT title FROM sessions WHERE id = ?')
      .get(id),
  )
}

export const history: SessionHistory = {
  stores,
  isStore: (folder) => ['state.db', 'SOUL.md'].some((name) => existsSync(join(folder, name))),
  scan,
  read,
  fingerprint,
  copy({ store, id }, toStore) {
    copyRows(rowStore, { store, id }, toStore)
    copyWithin([legacyFile(store, id)], store, toStore)
  },
  wasDeleted,
  async rename({ store, id }, title, agent) {
    if (!rowOf(store, id)) return
    const output = await sessionsCommand(store, agent, ['rename', '--', id, title])
    if (rowOf(store, id)?.title !== title) throw new Error(causeIn(output))
  },
  async remove({ store }, ids, agent) {
    for (const id of ids.toReversed()) {
      // Given an id that it lacks, Hermes would delete another that begins the same way.
      const output =
        rowOf(store, id) && (await sessionsCommand(store, agent, ['delete', '--yes', '--', id]))
      if (output && rowOf(store, id)) throw new Error(causeIn(output))
      await rm(legacyFile(store, id), { force: true })
    }
  },
}
