import { rmSync } from 'node:fs'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../agents/test-support'
import { statePaths } from '../../platform/paths'
import { versionOf } from './migrations'
import { newPaneRecord } from './records'
import { CHANGES_PER_PANE } from './session-changes'
import { Store } from './store'

function storeWithPanes(...ids) {
  const paths = statePaths({ REPRISE_HOME: scratchFolder() })
  onTestFinished(() => rmSync(paths.runtime, { recursive: true, force: true }))
  const open = () => {
    const store = new Store(paths, {
      writeProblem: expect.unreachable,
      recovered: expect.unreachable,
    })
    onTestFinished(() => store.close())
    return store
  }
  const store = open()
  for (const id of ids) store.stagePane(newPaneRecord({ id, cwd: '/' }))
  store.commit('written')
  const database = new Database(paths.database)
  onTestFinished(() => void database.close())
  const counts = () =>
    Object.fromEntries(
      database.prepare('SELECT pane_id, count(*) FROM session_changes GROUP BY 1').raw().all(),
    )
  return { store, open, database, counts }
}

const change = (paneId, at) => ({
  paneId,
  agent: 'claude',
  sessionId: `s${at}`,
  store: null,
  reason: 'clear',
  at,
})

test("a pane's changes of session go when the pane does", () => {
  const { store, counts } = storeWithPanes('a', 'b')
  for (const id of ['a', 'b']) store.stageSessionChange(change(id, 1))
  store.commit('written')
  store.stageSessionChange(change('a', 2))
  store.stagePaneRemoval('a')
  store.commit('written')
  expect(counts()).toEqual({ b: 1 })
})

test('a pane keeps its latest changes up to the limit', () => {
  const { store, counts } = storeWithPanes('a', 'b')
  store.stageSessionChange(change('b', 0))
  for (let at = 0; at < CHANGES_PER_PANE + 5; at++) store.stageSessionChange(change('a', at))
  const staged = store.sessionHistory('a')
  store.commit('written')
  expect(counts()).toEqual({ a: CHANGES_PER_PANE, b: 1 })
  expect(store.sessionHistory('a')).toEqual(staged)
  expect([staged[0].at, staged.at(-1).at]).toEqual([5, CHANGES_PER_PANE + 4])
})

test('rows that 0.1.0 left behind are cleared, and the database stays at version 3', () => {
  const { store, open, database, counts } = storeWithPanes('a')
  store.close()
  const insert = database.prepare(
    `INSERT INTO session_changes VALUES (?, 'claude', 's', NULL, 'clear', 0)`,
  )
  database.transaction(() => {
    insert.run('gone')
    for (let row = 0; row <= CHANGES_PER_PANE; row++) insert.run('a')
  })()
  const next = open()
  next.stagePane(next.loaded.panes[0])
  next.commit('written')
  expect(counts()).toEqual({ a: CHANGES_PER_PANE })
  expect(versionOf(database)).toBe(3)
})
