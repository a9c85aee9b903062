import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { MIGRATIONS, migrate, versionOf } from './migrations'

function current() {
  const database = new Database(':memory:')
  migrate(database, () => expect.unreachable('a new database needs no backup'))
  database.exec(`INSERT INTO panes VALUES ('p', '{}')`)
  return database
}

test('a migration backs up first, and keeps the rows', () => {
  const database = current()
  const backedUpAt = []
  migrate(database, () => backedUpAt.push(versionOf(database)), [
    ...MIGRATIONS,
    'ALTER TABLE panes ADD pinned INTEGER',
  ])
  expect(backedUpAt).toEqual([MIGRATIONS.length])
  expect(versionOf(database)).toBe(MIGRATIONS.length + 1)
  expect(database.prepare('SELECT * FROM panes').all()).toEqual([
    { id: 'p', record: '{}', pinned: null },
  ])
})

test('a failing step undoes the steps before it', () => {
  const database = current()
  expect(() =>
    migrate(database, () => {}, [...MIGRATIONS, 'DELETE FROM panes', 'NONSENSE']),
  ).toThrow()
  expect(versionOf(database)).toBe(MIGRATIONS.length)
  expect(database.prepare('SELECT id FROM panes').all()).toEqual([{ id: 'p' }])
})
