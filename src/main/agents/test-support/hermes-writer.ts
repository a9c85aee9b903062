// Writes `state.db` with the statements that Hermes 0.19.0 uses, in its schema or in that of 0.22.
import { join } from 'node:path'
import { fixture, scratchFolder } from './index'
import { LoggedDatabase } from './logged-database'

export class HermesWriter {
  readonly store: string = scratchFolder()
  readonly database: LoggedDatabase
  readonly id: string
  /** A session that has nothing to do with the conversation. */
  readonly otherId: string
  private clock = 1000

  constructor(moreSchema = '', schemaFile: 'schema.sql' | 'schema-31.sql' = 'schema.sql') {
    const schema = fixture('hermes', schemaFile) + moreSchema
    this.database = new LoggedDatabase(join(this.store, 'state.db'), schema)
    this.otherId = this.begin()
    this.id = this.begin()
  }

  begin(parent: string | null = null, config: object = {}): string {
    const id = `20261225_060000_${(++this.clock).toString(16).padStart(6, '0')}`
    this.database.run(
      `INSERT INTO sessions (id, source, started_at, parent_session_id, model_config)
        VALUES (?, 'tui', ?, ?, ?)`,
      ...[id, this.clock, parent, JSON.stringify(config)],
    )
    return id
  }

  get tip(): string {
    const query = "SELECT max(id) FROM sessions WHERE model_config = '{}' AND id != ?"
    return this.database.column<string>(query, this.otherId)[0] ?? this.id
  }

  say(session: string, role: string, content: unknown, time: unknown = ++this.clock): void {
    const insert = 'INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)'
    this.database.atomically(() => {
      this.database.run(insert, session, role, content, time)
      this.set(session, 'message_count = message_count + 1')
    })
  }

  set(session: string, setting: string): void {
    this.database.run(`UPDATE sessions SET ${setting} WHERE id = ?`, session)
  }

  turn(prompt: string, session = this.tip): void {
    this.say(session, 'user', prompt)
    this.say(session, 'assistant', `noted ${prompt}`)
    this.database.run(
      `INSERT INTO session_model_usage (session_id, model, api_call_count) VALUES (?, 'mock', 1)
        ON CONFLICT DO UPDATE SET api_call_count = api_call_count + 1`,
      session,
    )
  }

  private live(): Record<string, unknown>[] {
    const query = 'SELECT * FROM messages WHERE session_id = ? AND active ORDER BY id'
    return this.database.rows(query, this.tip)
  }

  /** What a resume would give the model. */
  prompts(): unknown[] {
    return this.live().flatMap(({ role, content }) => (role === 'user' ? [content] : []))
  }

  undo(): void {
    const from = this.live().findLast(({ role }) => role === 'user')?.id
    const update = 'UPDATE messages SET active = 0 WHERE session_id = ? AND id >= ?'
    this.database.atomically(() => {
      this.database.run(update, this.tip, from)
      this.set(this.tip, 'rewind_count = rewind_count + 1')
    })
  }

  /** Goes back to the last prompt, and sends another in its place. */
  editPrompt(prompt: string): void {
    const live = this.live()
    const last = live.findLastIndex(({ role }) => role === 'user')
    this.database.atomically(() => {
      this.database.run('DELETE FROM messages WHERE session_id = ?', this.tip)
      this.set(this.tip, 'message_count = 0')
      for (const { role, content, timestamp } of live.slice(0, last))
        this.say(this.tip, String(role), content, timestamp)
      this.turn(prompt)
    })
  }

  compress(how: 'in place' | 'with a successor' = 'in place'): void {
    const [spared, parent] = [this.live().slice(-2), this.tip]
    const archive = 'UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active'
    this.database.atomically(() => {
      if (how === 'in place') {
        this.database.run(archive, parent)
        this.set(parent, 'message_count = 0')
      } else {
        this.set(parent, "end_reason = 'compression', ended_at = 1")
        this.begin(parent)
      }
      this.say(this.tip, 'assistant', '[CONTEXT COMPACTION] summary')
      for (const { role, content, timestamp } of spared)
        this.say(this.tip, String(role), content, timestamp)
    })
  }

  delegate(goal: string): string {
    const child = this.begin(this.tip, { _delegate_from: this.tip })
    this.turn(goal, child)
    return child
  }

  remove(session: string): void {
    const detach = 'UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id = ?'
    this.database.run(detach, session)
    this.database.run('DELETE FROM messages WHERE session_id = ?', session)
    this.database.run('DELETE FROM sessions WHERE id = ?', session)
  }

  /** All rows of the conversation, or of the other session, without the messages' ids. */
  dump(which: 'conversation' | 'other' = 'conversation'): unknown[] {
    const test = `${which === 'other' ? '=' : '!='} '${this.otherId}'`
    const { database } = this
    return [
      database.rows(`SELECT * FROM sessions WHERE id ${test} ORDER BY id`),
      database.rows(`SELECT *, 0 AS id FROM messages WHERE session_id ${test}
        ORDER BY session_id, rowid`),
      database.rows(`SELECT * FROM session_model_usage WHERE session_id ${test} ORDER BY 1`),
    ]
  }

  /** Empty when the search tables hold exactly the messages. */
  faults(): unknown[] {
    return ['messages_fts', 'messages_fts_trigram'].flatMap((table) =>
      this.database.rows(`SELECT * FROM messages FULL JOIN ${table} AS search ON search.rowid = id
        WHERE search.content IS NOT messages.content || '  '`),
    )
  }
}
