// Stores in a scratch home, in the shapes that the real agents write, and a library over them.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { onTestFinished } from 'vitest'
import { fixture, put, scratchFolder } from '../../../../agents/test-support'
import { Library } from '../library'
import { Visits } from '../visits'

export const START = Date.UTC(2025, 0, 1)

export const uuid = (number: number) =>
  `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`

/** Prompts and answers by turns, a minute apart. */
export function claudeLines(texts: string[], at = START, cwd = '/work/app'): string {
  const line = (content: string, index: number) => {
    const role = index % 2 ? 'assistant' : 'user'
    const timestamp = new Date(at + index * 60_000).toISOString()
    return `${JSON.stringify({ type: role, message: { role, content }, timestamp, cwd })}\n`
  }
  return texts.map(line).join('')
}

export function scratchStores() {
  const home = scratchFolder()
  const index = join(home, 'state/index.db')
  const kept = join(home, 'state/kept')
  const open = (folders: string[] = [], notes = []) => {
    const library = new Library(index, kept, new Visits())
    library.configure({ places: { env: { HOME: home }, folders, used: [] }, notes })
    onTestFinished(() => library.close())
    return library
  }
  const library = open()
  const list = (request = {}, from = library) => {
    for (;;) {
      const answer = from.list({ ...request, fresh: true })
      if (!answer.indexing) return answer
    }
  }
  const claudeFile = (number: number) =>
    join(home, `.claude/projects/-work-app/${uuid(number)}.jsonl`)
  return {
    ...{ home, index, kept, library, open, list, claudeFile },
    titles: (request = {}) => list(request).sessions.map(({ title }) => title),
    claude: (number: number, texts: string[]) =>
      put(claudeFile(number), claudeLines(texts, START + number * 1000)),
    hermes(folder = '.hermes') {
      mkdirSync(join(home, folder), { recursive: true })
      const database = new Database(join(home, folder, 'state.db'))
      database.exec(fixture('hermes', 'schema.sql'))
      onTestFinished(() => void database.close())
      let clock = START / 1000
      const add = (row: Record<string, unknown>, texts: string[]) => {
        const whole = { source: 'cli', started_at: clock++, ...row }
        const names = Object.keys(whole)
        database
          .prepare(`INSERT INTO sessions (${names}) VALUES (${names.map((name) => `@${name}`)})`)
          .run(whole)
        const insert = database.prepare(
          'INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)',
        )
        for (const [at, text] of texts.entries())
          insert.run(row.id, at % 2 ? 'assistant' : 'user', text, clock++)
      }
      return { database, add }
    },
  }
}
