// A store that changes as the real Codex changes its own, for tests of what Reprise does with it.
import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { fixture, put, scratchFolder } from '../../test-support'

let ticks = 0

/** Each call is six hours later than the last, so that a thread spreads over several folders. */
function tick(): { id: string; timestamp: string } {
  const ms = Date.UTC(2026, 0, 1) + ++ticks * 6 * 60 * 60 * 1000
  const hex = ms.toString(16).padStart(12, '0')
  const id = `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`
  return { id, timestamp: new Date(ms).toISOString() }
}

interface Place {
  rollout: string
  offset: number
}

export class ScratchCodex {
  constructor(readonly store: string = scratchFolder()) {
    this.sql('state_5', fixture('codex', 'state.sql'))
    this.sql('thread_history_1', fixture('codex', 'thread-history.sql'))
  }

  sql(name: string, statements: string): void {
    new Database(join(this.store, `${name}.sqlite`)).exec(statements).close()
  }

  rows(name: string, table: string): Record<string, unknown>[] {
    const database = new Database(join(this.store, `${name}.sqlite`))
    const rows = database.prepare<[], Record<string, unknown>>(`SELECT * FROM ${table}`).all()
    database.close()
    return rows
  }

  start(header: object = {}, turns: Place[] = [], base?: Place): ScratchThread {
    return new ScratchThread(this, header, turns, base)
  }
}

export class ScratchThread {
  readonly id: string = tick().id
  /** Oldest first. */
  readonly files: string[] = []
  private rollout: string = this.id

  /** @param turns where each turn that the model has begins */
  constructor(
    private readonly codex: ScratchCodex,
    private readonly header: object,
    private turns: Place[],
    base: Place | undefined,
  ) {
    this.begin(this.id, base)
    const columns = 'created_at, updated_at, source, model_provider, cwd, title, sandbox_policy'
    codex.sql(
      'state_5',
      `INSERT INTO threads (id, rollout_path, ${columns}, approval_mode)
       VALUES ('${this.id}', '${this.file}', 1, 1, 'cli', 'mock', '/work', '', '{}', 'never')`,
    )
  }

  get file(): string {
    return this.files.at(-1) ?? ''
  }

  get session(): { id: string; store: string } {
    return { id: this.id, store: this.codex.store }
  }

  say(...words: string[]): this {
    for (const word of words) {
      this.turns.push(this.end())
      const content = [{ type: 'text', text: word }]
      const records = [
        ['event_msg', { type: 'item_completed', item: { type: 'UserMessage', content } }],
        ['response_item', { type: 'message', role: 'assistant', content }],
        ['event_msg', { type: 'task_complete' }],
      ]
      const { timestamp } = tick()
      for (const [type, payload] of records)
        appendFileSync(this.file, `${JSON.stringify({ timestamp, type, payload })}\n`)
    }
    return this
  }

  rewind(count = 1): this {
    const kept = Math.max(0, this.turns.length - count)
    const base = kept > 0 ? this.turns[kept] : undefined
    this.turns = this.turns.slice(0, kept)
    this.begin(tick().id, base)
    return this.pointAt(this.file)
  }

  pointAt(file: string): this {
    this.codex.sql('state_5', `UPDATE threads SET rollout_path = '${file}' WHERE id = '${this.id}'`)
    return this
  }

  fork(): ScratchThread {
    return this.codex.start({ forked_from_id: this.id }, [...this.turns], this.end())
  }

  spawn(): ScratchThread {
    return this.codex.start({ thread_source: 'subagent', parent_thread_id: this.id })
  }

  name(thread_name: string): this {
    const line = JSON.stringify({ id: this.id, thread_name, updated_at: tick().timestamp })
    appendFileSync(join(this.codex.store, 'session_index.jsonl'), `${line}\n`)
    this.codex.sql('state_5', `UPDATE threads SET name = '${thread_name}' WHERE id = '${this.id}'`)
    return this
  }

  /** As `codex delete` does. */
  delete(): void {
    for (const file of this.files) rmSync(file)
    this.codex.sql('state_5', `DELETE FROM threads WHERE id = '${this.id}'`)
    const titles = join(this.codex.store, 'session_index.jsonl')
    const lines = readFileSync(titles, { encoding: 'utf8', flag: 'a+' }).split(/(?<=\n)/)
    put(titles, lines.filter((line) => !line.includes(this.id)).join(''))
  }

  private end(): Place {
    return { rollout: this.rollout, offset: statSync(this.file).size }
  }

  private begin(rollout: string, base: Place | undefined): void {
    const { timestamp } = tick()
    const ids = rollout === this.id ? rollout : `${this.id}_${rollout}`
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${ids}.jsonl`
    const history_base = base && { thread_id: base.rollout, end_byte_offset: base.offset }
    const payload = { id: this.id, timestamp, cwd: '/work', ...this.header, history_base }
    const file = join(this.codex.store, 'sessions', ...timestamp.slice(0, 10).split('-'), name)
    this.files.push(put(file, `${JSON.stringify({ timestamp, type: 'session_meta', payload })}\n`))
    this.rollout = rollout
  }
}
