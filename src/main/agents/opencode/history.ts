import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { LocatedSession, SessionHistory, StoredSession } from '../history-contract'
import { homeOf } from '../kit/environment'
import { lastWords, runProgram } from '../kit/run-program'
import { listSessions, openDatabase, readDatabase } from '../kit/sqlite'
import { copyRows } from '../kit/sqlite-keeping'
import { atHome } from '../kit/store-location'
import { DATABASE_NAME, databaseOf } from './database'
import { wasDeleted } from './deletion'
import { rowStore } from './keeping'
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

function isInStore({ store, id }: LocatedSession): boolean {
  const query = 'SELECT 1 FROM session WHERE id = ?'
  return Boolean(readDatabase(databaseOf(store), (database) => database.prepare(query).get(id)))
}

export const history: SessionHistory = {
  stores: (env) => [{ HOME: homeOf(env) }, env].map(atHome).map(storeOf),
  isStore: (folder) => existsSync(join(folder, DATABASE_NAME)),
  scan: (store) => ({ sessions: sessionsIn(databaseOf(store)), problems: [] }),
  read: readParts,
  fingerprint: partsFingerprint,
  copy: (session, toStore) => copyRows(rowStore, session, toStore),
  wasDeleted,
  // OpenCode has no command for this.
  async rename({ store, id }, title) {
    const database = openDatabase(databaseOf(store), 'write')
    try {
      database.prepare('UPDATE session SET title = ? WHERE id = ?').run(title, id)
    } finally {
      database.close()
    }
  },
  async remove(session, _ids, agent) {
    if (!isInStore(session)) return
    const env = { ...agent.env, ...storeVariables(session.store, agent).env }
    const args = ['session', 'delete', session.id, '--pure']
    const output = await runProgram({ ...agent, args, env })
    if (isInStore(session)) throw new Error(lastWords(output))
  },
}
