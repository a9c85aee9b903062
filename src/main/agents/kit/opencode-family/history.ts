import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { LocatedSession, SessionHistory, StoredSession } from '../../history-contract'
import { homeOf } from '../environment'
import { FileScan } from '../file-scan'
import { causeIn, runProgram } from '../run-program'
import { listSessions, openDatabase, readDatabase } from '../sqlite'
import { copyRows } from '../sqlite-keeping'
import { atHome } from '../store-location'
import { databaseName, databaseOf } from './database'
import { wasDeleted } from './deletion'
import { rowStoreOf } from './keeping'
import type { Member } from './member'
import { partsFingerprint, readParts } from './messages'
import { realTitle, SESSION_ID, storeOf, storeVariables } from './store'

interface Row {
  id: string
  parentId: string | null
  directory: string
  title: string
  parts: number
  changedAt: number
}

const SESSIONS = `SELECT session.id, parent_id AS parentId, directory, title,
    count(*) AS parts, max(part.time_updated) AS changedAt
  FROM session JOIN part ON part.session_id = session.id GROUP BY session.id`

function sessionsIn(file: string): StoredSession[] {
  return listSessions(file, (database) =>
    database
      .prepare<[], Row>(SESSIONS)
      .all()
      .filter(({ id }) => SESSION_ID.test(id))
      .map(({ id, parentId, directory, title, parts, changedAt }): StoredSession => {
        const facts = { cwd: directory, title: realTitle(title), ...(parentId && { parentId }) }
        return { ids: [id], file, stamp: `${parts} ${changedAt}`, extent: parts, changedAt, facts }
      }),
  )
}

/** Before its database, OpenCode kept each session as a file, and it leaves those it has taken in. */
function scan(member: Member, store: string): FileScan {
  const found = new FileScan()
  found.sessions = sessionsIn(databaseOf(member, store))
  const listed = new Set(found.sessions.map(({ ids }) => ids[0]))
  const early = join(store, 'storage', 'session')
  for (const project of found.namesIn(early))
    for (const name of found.namesIn(join(early, project)))
      if (!listed.has(basename(name, '.json'))) found.passOver(join(early, project, name))
  return found
}

function isInStore(member: Member, { store, id }: LocatedSession): boolean {
  const query = 'SELECT 1 FROM session WHERE id = ?'
  return Boolean(
    readDatabase(databaseOf(member, store), (database) => database.prepare(query).get(id)),
  )
}

export function historyOf(member: Member): SessionHistory {
  return {
    stores: (env) => [{ HOME: homeOf(env) }, env].map((one) => storeOf(member, atHome(one))),
    isStore: (folder) => existsSync(join(folder, databaseName(member))),
    scan: (store) => scan(member, store),
    read: readParts,
    fingerprint: partsFingerprint,
    copy: (session, toStore) => copyRows(rowStoreOf(member), session, toStore),
    wasDeleted: (session, copy) => wasDeleted(member, session, copy),
    // OpenCode has no command for this.
    async rename({ store, id }, title) {
      const database = openDatabase(databaseOf(member, store), 'write')
      try {
        database.prepare('UPDATE session SET title = ? WHERE id = ?').run(title, id)
      } finally {
        database.close()
      }
    },
    async remove(session, _ids, agent) {
      if (!isInStore(member, session)) return
      const env = { ...agent.env, ...storeVariables(member, session.store, agent).env }
      const args = ['session', 'delete', session.id, '--pure']
      const output = await runProgram({ ...agent, args, env })
      if (isInStore(member, session)) throw new Error(causeIn(output))
    },
  }
}
