// The index's SQLite file. It holds nothing that the agents' files do not, so it may be thrown away.
import { closeSync, openSync, rmSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { errorCode, makePrivateFolder } from '../../../base/files'
import { indexedWords } from './words'

/** Raise it when the tables, the words or what agents' readers make of a line change. */
const INDEX_VERSION = 5
/** A chunk's id is its session's row times this, plus its number. */
export const CHUNKS_PER_ROW = 2 ** 24
const BUSY_TIMEOUT_MS = 250
const ZERO = '0'.charCodeAt(0)

const SCHEMA = `
  CREATE TABLE sessions (row INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL);
  CREATE TABLE chunks (id INTEGER PRIMARY KEY, position INTEGER, marks TEXT, text TEXT);
  CREATE VIRTUAL TABLE words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'ascii', prefix = '2 3');
  PRAGMA user_version = ${INDEX_VERSION}`

/** A stretch of a transcript. Chunks also serve to page backwards. */
export interface Chunk {
  position: number
  /** For each prompt or answer in `text`: where it starts there, and its position. */
  marks: [offset: number, position: number][]
  text: string
}

class OtherVersionError extends Error {}

export function isIndexDamage(error: unknown): boolean {
  if (error instanceof OtherVersionError || error instanceof SyntaxError) return true
  return /^SQLITE_(CORRUPT|NOTADB|ERROR|IOERR_SHORT_READ|READONLY_DBMOVED)/.test(errorCode(error))
}

export function removeIndex(file: string): void {
  for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true })
}

function numbersIn(text: Buffer, count: number): Float64Array {
  const numbers = new Float64Array(count)
  for (let at = 0, found = 0; found < count; at++) {
    let number = 0
    for (let code = text[at] ?? 0; code >= ZERO; code = text[++at] ?? 0)
      number = number * 10 + code - ZERO
    numbers[found++] = number
  }
  return numbers
}

export class IndexFile {
  private readonly database: Database.Database
  private readonly inode: number
  private readonly statements = new Map<string, Database.Statement>()

  constructor(private readonly file: string) {
    makePrivateFolder(dirname(file))
    // A log without its database would be replayed into the new one.
    if (!statSync(file, { throwIfNoEntry: false })) removeIndex(file)
    closeSync(openSync(file, 'a', 0o600))
    this.inode = statSync(file).ino
    this.database = new Database(file, { timeout: BUSY_TIMEOUT_MS })
    try {
      this.database.pragma('journal_mode = WAL')
      this.database.pragma('synchronous = NORMAL')
      this.database.pragma('journal_size_limit = 16000000')
      const version = (): unknown => this.database.pragma('user_version', { simple: true })
      if (version() === 0) this.write(() => version() === 0 && this.database.exec(SCHEMA))
      if (version() !== INDEX_VERSION) throw new OtherVersionError()
    } catch (error) {
      this.close()
      throw error
    }
  }

  get isStillThere(): boolean {
    const stats = statSync(this.file, { throwIfNoEntry: false })
    return stats?.ino === this.inode && stats.size > 0
  }

  /** Changes when another process has written, as a command run with no host may. */
  get othersWrites(): unknown {
    return this.prepared('PRAGMA data_version').pluck().get()
  }

  close(): void {
    this.database.close()
  }

  write<T>(change: () => T): T {
    return this.database.transaction(change).immediate()
  }

  sessions(): { row: number; data: string }[] {
    return this.prepared('SELECT row, data FROM sessions').all() as { row: number; data: string }[]
  }

  /** @returns the row, which is a new one if none is given */
  saveSession(row: number | null, data: string): number {
    const saved = this.prepared('INSERT OR REPLACE INTO sessions VALUES (?, ?)').run(row, data)
    return Number(saved.lastInsertRowid)
  }

  removeSession(row: number): void {
    const span = [row * CHUNKS_PER_ROW, (row + 1) * CHUNKS_PER_ROW - 1]
    this.prepared(
      'DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE id BETWEEN ? AND ?)',
    ).run(span)
    this.prepared('DELETE FROM chunks WHERE id BETWEEN ? AND ?').run(span)
    this.prepared('DELETE FROM sessions WHERE row = ?').run(row)
  }

  addChunk(row: number, number: number, { position, marks, text }: Chunk): void {
    const id = BigInt(row * CHUNKS_PER_ROW + number)
    const values = [id, position, JSON.stringify(marks), text]
    this.prepared('INSERT INTO chunks VALUES (?, ?, ?, ?)').run(values)
    if (text)
      this.prepared('INSERT INTO words (rowid, text) VALUES (?, ?)').run(id, indexedWords(text))
  }

  chunk(id: number): Chunk | null {
    const found = this.prepared('SELECT position, marks, text FROM chunks WHERE id = ?').get(id) as
      | (Omit<Chunk, 'marks'> & { marks: string })
      | undefined
    return found ? { ...found, marks: JSON.parse(found.marks) } : null
  }

  /** Where the chunks before `position` start, the nearest first. */
  startsBefore(row: number, position: number, count: number): number[] {
    const query = `SELECT DISTINCT position FROM chunks
      WHERE id BETWEEN ? AND ? AND position < ? ORDER BY id DESC LIMIT ?`
    const span = [row * CHUNKS_PER_ROW, (row + 1) * CHUNKS_PER_ROW - 1]
    return this.prepared(query)
      .pluck()
      .all(...span, position, count) as number[]
  }

  /** The ids of the chunks that match an FTS5 expression, in order. */
  matching(expression: string): Float64Array {
    // One run of digits crosses into JavaScript many times faster than as many rows, or as JSON.
    const query =
      'SELECT count(*), CAST(group_concat(rowid) AS BLOB) FROM words WHERE words MATCH ?'
    const [count, digits] = this.prepared(query).raw().get(expression) as [number, Buffer | null]
    return digits ? numbersIn(digits, count) : new Float64Array()
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }
}
