import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scratchFolder } from '../test-support'
import { HermesWriter } from '../test-support/hermes-writer'
import { moveSession } from './folder'
import { history } from './history'
import { keeping } from './keeping'

function kept(writer = new HermesWriter()) {
  const [session, copy] = [{ id: writer.id, store: writer.store }, scratchFolder()]
  writer.turn('first')
  keeping.advance(session, copy, 'quick')
  return { writer, session, copy }
}

function columnIn(store: string, query: string): unknown[] {
  const database = new Sqlite(join(store, 'state.db'))
  try {
    return database.prepare(query).pluck().all()
  } finally {
    database.close()
  }
}

test('a mark from before a compression is reached under the new id', () => {
  const { writer, session } = kept()
  const before = keeping.mark(session, null)
  writer.compress('with a successor')
  writer.turn('second')
  const successor = { ...session, id: writer.tip }
  const marks = [before, keeping.mark(successor, before)]
  expect(keeping.reached(successor, marks)).toEqual([true, true])
  expect(keeping.reached({ ...session, id: writer.otherId }, marks)).toEqual([false, false])
  const said = keeping.readAfter(successor, before).flatMap(({ entries }) => entries ?? [])
  expect(said.map(({ role }) => role)).toEqual(['note', 'user', 'assistant'])
})

test.each(['parent', 'successor'])('a lost successor is put back, asked for as the %s', (asked) => {
  const { writer, session, copy } = kept()
  writer.compress('with a successor')
  keeping.advance(session, copy, 'quick')
  const [rows, id] = [writer.dump(), asked === 'parent' ? writer.id : writer.tip]
  writer.remove(writer.tip)
  expect(keeping.compare({ ...session, id }, copy, 'quick')).toBe('behind')
  keeping.mend({ ...session, id }, copy)
  expect(writer.dump()).toEqual(rows)
})

test('putting a successor back drops no turn that its parent has had since', () => {
  const { writer, session, copy } = kept()
  writer.compress('with a successor')
  keeping.advance(session, copy, 'quick')
  const id = writer.tip
  writer.remove(id)
  writer.turn('went on')
  expect(keeping.compare(session, copy, 'quick')).toBe('diverged')
  history.copy({ id, store: copy }, writer.store)
  expect(JSON.stringify(writer.dump())).toMatch(/went on.*CONTEXT COMPACTION/)
})

test('a pruned predecessor is no damage', () => {
  const { writer, session, copy } = kept()
  writer.compress('with a successor')
  keeping.advance(session, copy, 'quick')
  const successor = { ...session, id: writer.tip }
  writer.remove(writer.id)
  expect(keeping.compare(successor, copy, 'quick')).toBe('rewritten')
})

test("a branch's copy holds its parent, which stays deleted until it is put back itself", () => {
  const { writer, session, copy } = kept()
  const branch = { ...session, id: writer.begin(writer.id, { _branched_from: writer.id }) }
  writer.turn('branched', branch.id)
  const [branchCopy, rows] = [scratchFolder(), writer.dump()]
  history.copy(branch, branchCopy)
  const ids = 'SELECT id FROM sessions ORDER BY id'
  expect(columnIn(branchCopy, ids)).toEqual([writer.id, branch.id])
  for (const id of [writer.id, branch.id]) writer.remove(id)
  history.copy({ ...branch, store: branchCopy }, writer.store)
  expect(writer.database.column(ids)).toEqual([writer.otherId, branch.id])
  history.copy({ ...session, store: copy }, writer.store)
  expect(writer.dump()).toEqual(rows)
})

test('a copy follows the schema to other tables, and leaves secrets and other sessions out', () => {
  const writer = new HermesWriter(`
    CREATE TABLE system_prompts (hash TEXT PRIMARY KEY, prompt TEXT);
    ALTER TABLE sessions ADD prompt_hash TEXT REFERENCES system_prompts;
    CREATE TABLE reactions (message INTEGER REFERENCES messages (id), emoji TEXT);
    CREATE TABLE shares (session_id TEXT, access_token TEXT);`)
  const { database, id, otherId } = writer
  const { session, copy } = kept(writer)
  database.connection.exec(`
    INSERT INTO system_prompts VALUES ('a', 'ours'), ('b', 'not-for-the-copy');
    UPDATE sessions SET prompt_hash = iif(id = '${id}', 'a', 'b');
    INSERT INTO reactions VALUES (2, 'smile');
    INSERT INTO shares VALUES ('${id}', 'not-for-the-copy');
    INSERT INTO state_meta VALUES ('goal:${id}', 'ship'), ('goal:${otherId}', 'not-for-the-copy');`)
  keeping.advance(session, copy, 'quick')
  expect(readFileSync(join(copy, 'state.db'), 'latin1')).not.toContain('not-for-the-copy')

  const target = new HermesWriter()
  for (const sql of database.column<string>(
    "SELECT sql FROM sqlite_schema WHERE name IN ('system_prompts', 'reactions')",
  ))
    target.database.run(sql)
  target.remove(id)
  target.turn('takes the ids', target.otherId)
  history.copy({ id, store: copy }, target.store)
  expect(
    target.database.column(`SELECT prompt FROM system_prompts UNION ALL SELECT value FROM state_meta
      UNION ALL SELECT content FROM reactions JOIN messages ON id = message`),
  ).toEqual(['ours', 'ship', 'noted first'])
})

test('a copy made by 0.1.0, with its own ids and three tables, mends a store and is brought up to date', () => {
  const { writer, session, copy } = kept()
  const length = writer.database.logLength
  writer.turn('second')
  keeping.advance(session, copy, 'quick')
  const mark = keeping.mark(session, null)
  new Sqlite(join(copy, 'state.db'))
    .exec(`DROP TABLE state_meta; DROP TABLE session_model_usage; UPDATE messages SET id = id + 100;
      PRAGMA journal_mode = DELETE`)
    .close()
  expect(keeping.compare(session, copy, 'quick')).toBe('current')
  expect(keeping.reached({ ...session, store: copy }, [mark])).toEqual([true])
  writer.database.cutLog(length)
  expect(keeping.compare(session, copy, 'quick')).toBe('behind')
  keeping.mend(session, copy)
  expect(keeping.reached(session, [mark])).toEqual([true])
  expect(columnIn(copy, 'SELECT model FROM session_model_usage')).toEqual(['mock'])
})

test('a turn is kept though the clock was set back', () => {
  const { writer, session, copy } = kept()
  const earlier = keeping.mark(session, null)
  writer.say(writer.id, 'user', 'in the past', 5)
  keeping.advance(session, copy, 'quick')
  const mark = keeping.mark({ ...session, store: copy }, earlier)
  expect([mark === earlier, mark]).toEqual([false, keeping.mark(session, null)])
})

test.each([
  ['has gone', false, true],
  ['exists', false, false],
  ['exists', true, true],
])(
  'a session whose folder %s, resumed in another (chosen: %s), moves: %s',
  (state, isChosen, moves) => {
    const { writer, session } = kept()
    const [recorded, cwd] = [state === 'exists' ? scratchFolder() : '/no/such', scratchFolder()]
    writer.set(writer.id, `cwd = '${recorded}', system_prompt = 'old'`)
    moveSession(session, cwd, isChosen)
    expect(
      writer.database.rows('SELECT cwd, system_prompt FROM sessions WHERE id = ?', writer.id),
    ).toEqual([moves ? { cwd, system_prompt: null } : { cwd: recorded, system_prompt: 'old' }])
  },
)
