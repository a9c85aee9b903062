// Reads a session's parts. Their ids are text, so a position is a part's place in the order.

import type { Entry, Step, StoredSession } from '../../history-contract'
import { parseLine } from '../line-reader'
import { fieldsOf, jsonText, stringOf, textOf } from '../loose-json'
import { openDatabase, readDatabase } from '../sqlite'
import { answersIn, replyIn, shellEscape } from '../typed-text'

const PARTS = `FROM part JOIN message ON message.id = part.message_id WHERE message.session_id = ?
  ORDER BY message.time_created, message.id, part.id`

/** A `!` command is a tool call that answers a message with this text. */
const IS_USERS_COMMAND = `CASE WHEN instr(part.data, '"tool":"bash"') AND json_valid(message.data)
  THEN EXISTS (SELECT 1 FROM part AS asked WHERE asked.message_id = message.data ->> 'parentID'
    AND instr(asked.data, '"text":"The following tool was executed by the user"')) END`

const DAMAGED: Entry = { role: 'note', text: 'A damaged message is left out here.' }
const REFUSAL = /The user rejected permission to use this .*? following feedback: (.*)/s

interface Row {
  part: string
  message: string
  isUsersCommand?: number | null
  time: number
}

export function entriesOf(row: Omit<Row, 'time'>): Entry[] {
  const [[part], [message]] = [parseLine(row.part).values, parseLine(row.message).values]
  if (!part || !message) return [DAMAGED]
  if (part.type === 'tool') {
    const { input, output, error, metadata } = fieldsOf(part.state)
    const result = stringOf(output) ?? stringOf(error)
    const call: Entry = { role: 'tool', tool: stringOf(part.tool) ?? 'tool', text: jsonText(input) }
    const shown: Entry[] = result ? [{ role: 'tool', text: result }] : []
    if (row.isUsersCommand) return [...shellEscape(fieldsOf(input).command), ...shown]
    const answers = part.tool === 'question' ? answersIn(fieldsOf(metadata).answers) : []
    return [call, ...shown, ...answers, ...replyIn(stringOf(error) ?? '', REFUSAL)]
  }
  const text = textOf(part.text)
  // OpenCode adds synthetic parts to the user's messages: reminders, and the text of files.
  if (part.type !== 'text' || part.synthetic || !text.trim()) return []
  if (message.role === 'user') return [{ role: 'user', text }]
  return [{ role: message.summary === true ? 'note' : 'assistant', text }]
}

export function* readParts({ file, ids }: StoredSession, from: number): Generator<Step> {
  const database = openDatabase(file, 'read')
  try {
    const rows = database.prepare<[string, number], Row>(`
      SELECT part.data AS part, message.data AS message, part.time_created AS time,
        ${IS_USERS_COMMAND} AS isUsersCommand
      ${PARTS} LIMIT -1 OFFSET ?`)
    let position = from
    for (const row of rows.iterate(ids[0], from)) {
      const entries = entriesOf(row)
      const damage = entries.includes(DAMAGED) && { isDamaged: true }
      yield { position, end: ++position, time: row.time, entries, ...damage }
    }
  } finally {
    database.close()
  }
}

/** A part is rewritten while it streams or its tool runs, and an undo deletes parts. */
export function partsFingerprint({ file, ids }: StoredSession, position: number): string {
  const summary = readDatabase(file, (database) =>
    database
      .prepare(`SELECT count(*), total(changed % 1000000000) FROM
        (SELECT part.time_updated AS changed ${PARTS} LIMIT ?)`)
      .raw()
      .get(ids[0], position),
  )
  return JSON.stringify(summary)
}
