// A mark covers only messages that OpenCode has finished writing, and only what never changes in them.

import type { Database } from 'better-sqlite3'
import type { Step } from '../../history-contract'
import { fieldsOf } from '../loose-json'
import { digestOf, extended, type MarkedMessage, type RowMark, startOf } from '../row-marks'
import { prepared } from '../sqlite-rows'
import { entriesOf } from './messages'
import { type DataRow, fieldsIn, firstUndone, isBefore, partsOf } from './rows'

const END_MESSAGES = 200

interface Summary extends MarkedMessage {
  isPrompt: boolean
  isWritten: boolean
}

function summaryOf(database: Database, message: DataRow): Summary {
  const { role, time } = fieldsIn(message.data)
  const isPrompt = role === 'user'
  const parts = partsOf(database, message.id)
  const isWritten = isPrompt ? parts.length > 0 : fieldsOf(time).completed !== undefined
  // OpenCode adds reminders to a prompt later on, and pruning changes the parts for tools.
  const said = (isPrompt ? parts.slice(0, 1) : parts).flatMap(({ id, data }) => {
    const { type, text, synthetic } = fieldsIn(data)
    // Kilo keeps a progress spinner as a part of the answer, and removes it later.
    return synthetic && !isPrompt ? [] : [[id, type, text]]
  })
  const digest = digestOf([message.id, isWritten, said])
  return { time: message.time_created, digest, isPrompt, isWritten }
}

function messagesAfter(database: Database, id: string, last?: DataRow): Iterable<DataRow> {
  const query = `SELECT * FROM message WHERE session_id = ? AND (time_created, id) > (?, ?)
    ORDER BY time_created, id`
  return prepared<DataRow>(database, query).iterate(id, last?.time_created ?? -1, last?.id ?? '')
}

function lastMessageOf(database: Database, id: string, mark: RowMark | null): DataRow | undefined {
  if (mark?.session !== id) return undefined
  return prepared<DataRow>(
    database,
    'SELECT * FROM message WHERE session_id = ? AND time_created = ?',
  )
    .all(id, mark.time)
    .find((message) => summaryOf(database, message).digest === mark.last)
}

export function mark(database: Database, id: string, earlier: RowMark | null): RowMark {
  const undone = firstUndone(database, id)
  const isForModel = (message: DataRow): boolean => !undone || isBefore(message, undone)
  const found = lastMessageOf(database, id, earlier)
  const last = found && isForModel(found) ? found : undefined
  let end = last && earlier ? earlier : startOf(id)
  let next = end
  for (const message of messagesAfter(database, id, last)) {
    if (!isForModel(message)) break
    const summary = summaryOf(database, message)
    // A prompt is stored before the plugin reports it, and so could end the mark of the turn before.
    const mayEnd = summary.isWritten && !summary.isPrompt
    next = extended(next, summary)
    if (mayEnd) end = next
  }
  return end
}

export function* marked(database: Database, id: string, session: string): Iterable<MarkedMessage> {
  if (session !== id) return
  for (const message of messagesAfter(database, id)) yield summaryOf(database, message)
}

/** Positions count from the first step that is returned. */
export function readAfter(database: Database, id: string, mark: RowMark | null): Step[] {
  const last = lastMessageOf(database, id, mark)
  const query = `SELECT * FROM message WHERE session_id = ? AND (time_created, id) > (?, ?)
    ORDER BY time_created DESC, id DESC LIMIT ${END_MESSAGES}`
  return prepared<DataRow>(database, query)
    .all(id, last?.time_created ?? -1, last?.id ?? '')
    .reverse()
    .flatMap((message) => partsOf(database, message.id).map((part) => ({ message, part })))
    .map(({ message, part }, position) => ({
      position,
      end: position + 1,
      time: part.time_created,
      entries: entriesOf({ message: message.data, part: part.data }).filter(
        ({ isAside }) => !isAside,
      ),
    }))
}
