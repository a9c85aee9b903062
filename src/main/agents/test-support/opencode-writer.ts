// Writes `opencode.db` as OpenCode 1.19 does: each change, and its event, in a transaction of its own.
import { join } from 'node:path'
import { fixture, scratchFolder } from './index'
import { LoggedDatabase } from './logged-database'

export class OpenCodeWriter {
  readonly store: string = scratchFolder()
  readonly database: LoggedDatabase
  readonly id: string
  /** A session that has nothing to do with the conversation. */
  readonly otherId: string
  private clock = Date.now() - 60_000

  /**
   * @param hasLog false for an older OpenCode, which logs no events
   * @param agent whose schema and database name to use
   */
  constructor(
    private readonly hasLog = true,
    agent: 'opencode' | 'kilo' = 'opencode',
  ) {
    const project = `INSERT INTO project (id, worktree, time_created, time_updated, sandboxes)
      VALUES ('global', '/', 1, 1, '[]')`
    const schema = fixture(agent, 'schema.sql') + project
    this.database = new LoggedDatabase(join(this.store, `${agent}.db`), schema)
    this.otherId = this.begin()
    this.id = this.begin()
  }

  private change(
    session: string,
    type: string,
    data: object,
    ...write: [string, ...unknown[]]
  ): void {
    const { database } = this
    database.atomically(() => {
      database.run(...write)
      if (!this.hasLog) return
      const count = `INSERT INTO event_sequence (aggregate_id, seq) VALUES (?, 0)
        ON CONFLICT DO UPDATE SET seq = seq + 1 RETURNING seq`
      const event = [
        `evt_${++this.clock}`,
        session,
        database.column(count, session)[0],
        `${type}.1`,
      ]
      database.run('INSERT INTO event VALUES (?, ?, ?, ?, ?)', ...event, JSON.stringify(data))
    })
  }

  begin(parent: string | null = null): string {
    const id = `ses_${++this.clock}`
    const insert = `INSERT INTO session (id, parent_id, time_created, time_updated, project_id, slug,
      directory, title, version) VALUES (?, ?, ?, ?, 'global', 'slug', '/', 'Title', '1.19.5')`
    this.change(id, 'session.created', { info: { id } }, insert, id, parent, this.clock, this.clock)
    return id
  }

  /** Without an id, a new message. */
  message(session: string, data: object, id = `msg_${this.clock + 1}`): string {
    const write = `INSERT INTO message VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET time_updated = excluded.time_updated, data = excluded.data`
    const values = [id, session, ++this.clock, this.clock, JSON.stringify(data)]
    this.change(session, 'message.updated', { info: { id } }, write, ...values)
    return id
  }

  /** Without an id, a new part. */
  part(session: string, messageID: string, data: object, id = `prt_${this.clock + 1}`): string {
    const write = `INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET time_updated = excluded.time_updated, data = excluded.data`
    const values = [id, messageID, session, ++this.clock, this.clock, JSON.stringify(data)]
    this.change(session, 'message.part.updated', { part: { id, messageID } }, write, ...values)
    return id
  }

  private setUndo(messageID: string | null): void {
    const update = 'UPDATE session SET revert = ?, time_updated = ? WHERE id = ?'
    const revert = messageID && JSON.stringify({ messageID })
    this.change(this.id, 'session.updated', {}, update, revert, ++this.clock, this.id)
  }

  private get firstUndone(): string | null {
    const query = "SELECT revert ->> 'messageID' FROM session WHERE id = ?"
    return this.database.column<string>(query, this.id)[0] ?? null
  }

  /** @param meanwhile runs while the answer is streaming */
  turn(prompt: string, session = this.id, meanwhile?: () => void): void {
    if (session === this.id && this.firstUndone) {
      const query = 'SELECT id FROM message WHERE session_id = ? AND id >= ?'
      const remove = 'DELETE FROM message WHERE id = ?'
      for (const messageID of this.database.column(query, session, this.firstUndone))
        this.change(session, 'message.removed', { messageID }, remove, messageID)
      this.setUndo(null)
    }
    this.part(session, this.message(session, { role: 'user' }), { type: 'text', text: prompt })
    const answer = this.message(session, { role: 'assistant', time: {} })
    this.part(session, answer, { type: 'tool', tool: 'read', state: { output: 'text' } })
    const part = this.part(session, answer, { type: 'text', text: '' })
    meanwhile?.()
    this.part(session, answer, { type: 'text', text: `noted ${prompt}` }, part)
    this.message(session, { role: 'assistant', time: { completed: this.clock } }, answer)
  }

  private livePrompts(): Record<string, unknown>[] {
    const query = `SELECT message.id, part.data ->> 'text' AS text
      FROM message JOIN part ON part.message_id = message.id
      WHERE message.session_id = ? AND message.data ->> 'role' = 'user' AND message.id < ?
      ORDER BY message.id`
    return this.database.rows(query, this.id, this.firstUndone ?? '~')
  }

  /** What a resume would give the model. */
  prompts(): unknown[] {
    return this.livePrompts().map(({ text }) => text)
  }

  undo(): void {
    this.setUndo(String(this.livePrompts().at(-1)?.id))
  }

  redo(): void {
    this.setUndo(null)
  }

  /** Marks the oldest tool's output as no longer for the model. */
  prune(): void {
    const query = "SELECT * FROM part WHERE session_id = ? AND data ->> 'tool' = 'read' ORDER BY id"
    const [oldest] = this.database.rows(query, this.id)
    const data = { type: 'tool', tool: 'read', state: { time: { compacted: this.clock } } }
    if (oldest) this.part(this.id, String(oldest.message_id), data, String(oldest.id))
  }

  delegate(goal: string): string {
    const child = this.begin(this.id)
    this.turn(goal, child)
    return child
  }

  remove(session: string): void {
    this.database.run('DELETE FROM session WHERE id = ?', session)
    this.database.run('DELETE FROM event_sequence WHERE aggregate_id = ?', session)
  }

  /** All rows of the conversation, or of the other session. */
  dump(which: 'conversation' | 'other' = 'conversation'): unknown[] {
    const test = `${which === 'other' ? '=' : '!='} '${this.otherId}'`
    const owners = { session: 'id', event: 'aggregate_id', event_sequence: 'aggregate_id' }
    return Object.entries({ ...owners, message: 'session_id', part: 'session_id' }).map(
      ([table, owner]) =>
        this.database.rows(`SELECT * FROM ${table} WHERE ${owner} ${test} ORDER BY 1`),
    )
  }

  faults(): unknown[] {
    return this.database.rows('PRAGMA foreign_key_check')
  }
}
