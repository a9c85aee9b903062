import type { Database } from 'better-sqlite3'
import { messageOf } from '../../../shared/protocol/messages'
import type { Environment, SessionLookup, SessionRef } from '../descriptor'
import { readDatabase } from '../kit/sqlite'
import { prepared } from '../kit/sqlite-rows'
import { databaseOf, schemaVersionOf } from './database'
import { folderOf } from './profiles'

/** Leaves out `/background` runs (`bg_…`), and anything that could read as a flag. */
export const SESSION_ID = /^(\d{8}_\d{6}_[0-9a-f]{6,32}|local-[0-9a-f]{64})$/

/** That of Hermes 0.22. */
const NEWEST_SCHEMA_RUN = 31

interface Row {
  id: string
  title: string | null
  endReason: string | null
  hasMessages: 0 | 1
}

const SELECT_ROWS = `
  SELECT id, title, end_reason AS endReason,
    EXISTS (SELECT 1 FROM messages WHERE session_id = sessions.id) AS hasMessages
  FROM sessions`

/** Branches, resets, delegates and tools' runs have a parent too, but do not continue its conversation. */
const SELECT_SUCCESSORS = `${SELECT_ROWS}
  WHERE parent_session_id = ? AND source IS NOT 'tool'
    AND CASE WHEN json_valid(model_config)
      THEN coalesce(model_config ->> '_branched_from', model_config ->> '_delegate_from',
        model_config ->> '_reset_from') IS NULL
      ELSE 1 END`

const LIVELIEST_FIRST = `
  end_reason IS 'compression' DESC, ended_at IS NULL DESC,
  coalesce((SELECT max(timestamp) FROM messages WHERE session_id = sessions.id), started_at) DESC`

/** The session and its successors, chosen as `hermes --resume` does, so that both reach one tip. */
export function lineageOf(database: Database, id: string): Row[] {
  const first = (sql: string, key: string): Row | undefined =>
    prepared<Row>(database, `${sql} LIMIT 1`).get(key)
  const lineage: Row[] = []
  let row = first(`${SELECT_ROWS} WHERE id = ?`, id)
  while (row && SESSION_ID.test(row.id) && !lineage.some((known) => known.id === row?.id)) {
    lineage.push(row)
    const preferred = row.endReason === 'compression' ? `${LIVELIEST_FIRST},` : ''
    row = first(`${SELECT_SUCCESSORS} ORDER BY ${preferred} started_at DESC, id DESC`, row.id)
  }
  return lineage
}

function doubtAbout(database: Database): { doubt?: string } {
  const version = schemaVersionOf(database) ?? 0
  if (version <= NEWEST_SCHEMA_RUN) return {}
  return {
    doubt:
      `Hermes's store has schema ${version}, and Reprise has been run only with those up to ` +
      `${NEWEST_SCHEMA_RUN}. Its kept copy may lack something that this Hermes needs.`,
  }
}

export async function findSession(session: SessionRef, env: Environment): Promise<SessionLookup> {
  const store = folderOf(session, env)
  const file = databaseOf(store)
  try {
    const { lineage, ...doubt } = readDatabase(file, (database) => ({
      lineage: lineageOf(database, session.id),
      ...doubtAbout(database),
    })) ?? { lineage: [] }
    // Hermes opens a row without messages as an empty chat, which is no resume.
    const tip = lineage.findLast((row) => row.hasMessages)
    if (!tip) return { kind: 'missing', searched: file }
    const title = lineage.findLast((row) => row.title)?.title ?? null
    return { kind: 'found', session: { id: tip.id, store }, title, ...doubt }
  } catch (error) {
    return { kind: 'unreadable', cause: `${file}: ${messageOf(error)}` }
  }
}
