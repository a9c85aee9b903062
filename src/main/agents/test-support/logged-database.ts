// An agent's database, held open as the agent holds it, whose write-ahead log can really be lost.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import { onTestFinished } from 'vitest'

export class LoggedDatabase {
  connection: Sqlite.Database

  constructor(
    readonly file: string,
    schema: string,
  ) {
    new Sqlite(file).exec(`BEGIN; ${schema}; COMMIT`).close()
    this.connection = this.open()
    onTestFinished(() => void this.connection.close())
  }

  private open(): Sqlite.Database {
    const connection = new Sqlite(this.file)
    for (const setting of ['journal_mode = WAL', 'wal_autocheckpoint = 0', 'synchronous = OFF'])
      connection.pragma(setting)
    connection.pragma('schema_version')
    return connection
  }

  get logLength(): number {
    return statSync(`${this.file}-wal`).size
  }

  /** A power cut that spares this many bytes of the log. The agent then opens the database again. */
  cutLog(length: number): void {
    const [pages, log] = [readFileSync(this.file), readFileSync(`${this.file}-wal`)]
    this.connection.close()
    rmSync(`${this.file}-shm`, { force: true })
    writeFileSync(this.file, pages)
    writeFileSync(`${this.file}-wal`, log.subarray(0, length))
    this.connection = this.open()
  }

  run(sql: string, ...parameters: unknown[]): void {
    this.connection.prepare(sql).run(...parameters)
  }

  column<T = unknown>(sql: string, ...parameters: unknown[]): T[] {
    return this.connection
      .prepare<unknown[], T>(sql)
      .pluck()
      .all(...parameters)
  }

  rows(sql: string, ...parameters: unknown[]): Record<string, unknown>[] {
    return this.connection.prepare<unknown[], Record<string, unknown>>(sql).all(...parameters)
  }

  atomically(write: () => void): void {
    this.connection.transaction(write)()
  }
}
