// A new session with the start of another. It gets the messages as they were first written, whatever
// was compressed later, and Hermes compresses them again if they are too many.
import { randomBytes } from 'node:crypto'
import type { Database } from 'better-sqlite3'
import type { CopyRequest } from '../history-contract'
import { putRow, type Row } from '../kit/sqlite-rows'
import { findTurn } from '../kit/turn-end'
import { chainOf } from './family'
import { columnsFor, write } from './folder'
import { NOTE_PREFIX, SUMMARY, stepsOf } from './messages'
import { highestIdGiven, messagesOf, sessionRow } from './rows'

/** What a copy keeps of its original's row. The rest is about that session's own life and cost. */
const INHERITED = [
  'source',
  'user_id',
  'model',
  'model_config',
  'billing_provider',
  'billing_base_url',
  'profile_name',
]

/** As Hermes makes them: the local time, and six random digits. */
function newSessionId(now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString()
  return `${local.slice(0, 19).replace(/[-:]/g, '').replace('T', '_')}_${randomBytes(3).toString('hex')}`
}

function messagesUpTo(
  database: Database,
  chain: string[],
  { lastTurn }: CopyRequest,
): Row[] | null {
  const rows = chain
    .flatMap((member) => [...messagesOf(database, member)])
    .filter(({ active, compacted }) => active !== 0 || compacted)
  const steps = stepsOf(database, chain, rows)
  const found = findTurn(steps, lastTurn)
  if (!found) return null
  // With none of the messages that it stands for, as in a branch, a summary has to stay.
  const hasOriginals = chain.length > 1 || rows.some(({ compacted }) => compacted)
  const isOriginal = ({ content }: Row, at: number): boolean =>
    steps[at]?.entries !== undefined && !(hasOriginals && SUMMARY.test(String(content)))
  return rows.slice(0, found.end).filter(isOriginal)
}

export function copyUpTo(request: CopyRequest): string | null {
  const { session, cwd, note } = request
  return write(session.store, (database) => {
    const original = sessionRow(database, session.id)
    const messages = original && messagesUpTo(database, chainOf(database, session.id), request)
    if (!messages) return null
    const now = new Date()
    const id = newSessionId(now)
    const told = {
      role: 'user',
      content: `${NOTE_PREFIX}${note}]`,
      timestamp: messages.at(-1)?.timestamp,
    }
    const inherited = Object.entries(original).filter(([name]) => INHERITED.includes(name))
    putRow(database, 'sessions', {
      ...Object.fromEntries(inherited),
      ...columnsFor(cwd),
      ...{ id, started_at: now.getTime() / 1000, message_count: messages.length + 1 },
    })
    let highest = highestIdGiven(database)
    for (const message of [...messages, told]) {
      const fresh = { id: ++highest, session_id: id, active: 1, compacted: 0, display_order: null }
      putRow(database, 'messages', { ...message, ...fresh })
    }
    return id
  })
}
