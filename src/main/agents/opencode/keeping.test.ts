import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scratchFolder } from '../test-support'
import { OpenCodeWriter } from '../test-support/opencode-writer'
import { opencode } from './descriptor'

const { history, keeping } = opencode

function kept(hasLog = true) {
  const writer = new OpenCodeWriter(hasLog)
  const [session, copy] = [{ id: writer.id, store: writer.store }, scratchFolder()]
  const keep = (): string => {
    const standing = keeping.compare(session, copy, 'quick')
    keeping.advance(session, copy, 'quick')
    return standing
  }
  for (const prompt of ['first', 'second']) writer.turn(prompt)
  keep()
  return { writer, session, copy, keep }
}

test('a mark that is made while an answer streams is reached when the answer is whole', () => {
  const { writer, session, copy, keep } = kept()
  const inCopy = { ...session, store: copy }
  let [early, length] = ['', 0]
  writer.turn('third', writer.id, () => {
    keep()
    early = keeping.mark(inCopy, null)
    length = writer.database.logLength
  })
  keep()
  const marks = [early, keeping.mark(inCopy, early)]
  expect(keeping.reached(session, marks)).toEqual([true, true])
  writer.database.cutLog(length)
  expect(keeping.reached(session, marks)).toEqual([true, false])
  expect(keeping.compare(session, copy, 'quick')).toBe('behind')
})

test('pruning an old part reaches the copy, and spoils no mark', () => {
  const { writer, session, copy, keep } = kept()
  const mark = keeping.mark(session, null)
  writer.prune()
  expect([keep(), keeping.reached(session, [mark])]).toEqual(['current', [true]])
  expect(readFileSync(join(copy, 'opencode.db'), 'latin1')).toContain('compacted')
})

test('an undo and the next prompt, both between two keeps, are progress', () => {
  const { writer, keep } = kept()
  writer.undo()
  writer.turn('instead')
  expect([keep(), keep()]).toEqual(['rewritten', 'current'])
})

test('without an event log, the undo that was seen explains the deleted rows', () => {
  const { writer, session, copy, keep } = kept(false)
  const length = writer.database.logLength
  writer.undo()
  expect(keep()).toBe('rewritten')
  writer.turn('instead')
  expect(keep()).toBe('rewritten')
  writer.turn('third')
  expect(keep()).toBe('current')
  writer.database.cutLog(length)
  expect(keeping.compare(session, copy, 'quick')).toBe('diverged')
})

test('a copy made by 0.1.0, with no log and a stale counter, leaves a store that OpenCode can write', () => {
  const { writer, session, copy, keep } = kept()
  const length = writer.database.logLength
  writer.turn('third')
  keep()
  new Sqlite(join(copy, 'opencode.db'))
    .exec('DELETE FROM event; UPDATE event_sequence SET seq = 1')
    .close()
  expect(keeping.compare(session, copy, 'quick')).toBe('current')
  writer.database.cutLog(length)
  expect(keeping.compare(session, copy, 'quick')).toBe('behind')
  keeping.mend(session, copy)
  writer.turn('fourth')
  expect(writer.prompts()).toEqual(['first', 'second', 'third', 'fourth'])
})

test("a copy has the session's project, workspace and to-dos, and no secret", () => {
  const { writer, session } = kept()
  writer.database.connection.exec(`
    INSERT INTO workspace VALUES ('wrk_1', 'worktree', 'our-workspace', NULL, NULL, 'hush', 'global', 1);
    UPDATE session SET workspace_id = 'wrk_1';
    INSERT INTO todo VALUES ('${writer.id}', 'our-todo', 'pending', 'high', 0, 1, 1);
    INSERT INTO session_share VALUES ('${writer.id}', 'share', 'hush', 'url', 1, 1);
    INSERT INTO account VALUES ('account', 'email', 'url', 'hush', 'hush', 1, 1, 1);
    INSERT INTO credential VALUES ('credential', NULL, 'label', 'hush', NULL, NULL, 1, 1, 1);`)
  const copy = scratchFolder()
  history.copy(session, copy)
  const bytes = readFileSync(join(copy, 'opencode.db'), 'latin1')
  expect(
    ['global/', 'our-workspace', 'our-todo', 'hush'].map((text) => bytes.includes(text)),
  ).toEqual([true, true, true, false])
})
