import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { fixture, invocation, put, resumeRequest, scratchFolder } from '../test-support'
import { opencode } from './descriptor'

const { history, oneShot } = opencode
const id = 'ses_d53981669ffery3xsi2qAkqif7'
const CHILD = 'ses_d53980815fferaO3QIOZ1E2UWW'

function change(store: string, sql: string) {
  new Database(join(store, 'opencode.db')).exec(sql).close()
  return store
}
const recorded = () => change(scratchFolder(), fixture('opencode', 'store.sql'))
const stored = (store: string, which = id) =>
  history.scan(store).sessions.find(({ ids }) => ids[0] === which)
const said = (store: string, which = id) =>
  [...history.read(stored(store, which), 0)].flatMap(({ entries }) => entries)

async function attachedConfig(env = {}) {
  const request = {
    folder: scratchFolder(),
    forwardCommand: '',
    resources: resolve('resources/host'),
  }
  const parts = await opencode.attach({ ...invocation('', env), ...request })
  return JSON.parse(readFileSync(parts.env.OPENCODE_TUI_CONFIG, 'utf8'))
}

test("the user's own extra config is carried over, with its relative paths", async () => {
  const folder = scratchFolder()
  const text =
    '\uFEFF{ // Mine\n"theme": "{file:./theme}", "plugin": ["named", ["./own.js", {}]], }'
  expect(await attachedConfig({ OPENCODE_TUI_CONFIG: put(join(folder, 'a.jsonc'), text) })).toEqual(
    {
      theme: `{file:${folder}/theme}`,
      plugin: ['named', [join(folder, 'own.js'), {}], './opencode-plugin/reprise.mjs'],
    },
  )
  const broken = put(join(folder, 'b.json'), '{"theme"')
  await expect(attachedConfig({ OPENCODE_TUI_CONFIG: broken })).rejects.toThrow(broken)
})

test('what keeps the plugin out is named', () => {
  expect(opencode.hooksSilenced(invocation('--auto'))).toBeNull()
  expect(opencode.hooksSilenced(invocation('--mini'))).toContain('--mini')
  expect(opencode.hooksSilenced(invocation('', { OPENCODE_PURE: '1' }))).toContain('OPENCODE_PURE')
})

test('the project is repeated only for a new conversation that is not there already', () => {
  expect(opencode.resume(resumeRequest('api', null)).args).toEqual(['api'])
  expect(opencode.resume(resumeRequest('project', null)).args).toEqual([])
  expect(opencode.resume(resumeRequest('api', { id, store: null })).args).toEqual(['--session', id])
})

test('a database under another name is a store of its own', () => {
  const store = opencode.storeOf(invocation('', { OPENCODE_DB: 'work.db' }))
  expect(opencode.resume(resumeRequest('', { id, store })).env).toEqual({
    OPENCODE_DB: '/home/user/.local/share/opencode/work.db',
  })
})

test('a session without messages is missing, and a damaged database is unreadable', async () => {
  const store = change(recorded(), 'DELETE FROM message')
  expect(await opencode.findSession({ id, store }, {})).toMatchObject({ kind: 'missing' })
  put(join(store, 'opencode.db'), 'not a database'.repeat(100))
  expect(await opencode.findSession({ id, store }, {})).toMatchObject({ kind: 'unreadable' })
})

test('a subagent has its parent, and a damaged part costs only itself', () => {
  const store = change(recorded(), `UPDATE part SET data = '{' WHERE data LIKE '%TASK remember%'`)
  expect(stored(store, CHILD).facts.parentId).toBe(id)
  expect(said(store)).toMatchObject([
    { role: 'note' },
    { role: 'tool', tool: 'task' },
    { role: 'tool', text: expect.stringContaining('noted child') },
    { role: 'assistant', text: 'noted walrus' },
  ])
})

test('the fingerprint changes only with parts that were already read', () => {
  const store = recorded()
  const prints = () => [1, 7].map((position) => history.fingerprint(stored(store), position))
  const before = prints()
  change(store, `UPDATE part SET time_updated = time_updated + 1 WHERE data LIKE '%noted walrus%'`)
  expect(prints().map((print, index) => print === before[index])).toEqual([true, false])
})

test('a copy takes subagents along, and can be made again and put back', () => {
  const [store, kept] = [recorded(), scratchFolder()]
  const before = [said(store), said(store, CHILD)]
  history.copy({ id, store }, kept)
  history.copy({ id, store }, kept)
  change(store, 'DELETE FROM project')
  history.copy({ id, store: kept }, store)
  expect([said(store), said(store, CHILD)]).toEqual(before)
})

test('a single turn gets only flags that `run` takes, and stays in its session', () => {
  const request = { ...resumeRequest('--port 1 -m a/b --auto', { id, store: null }), prompt: '-h' }
  expect(oneShot.command({ ...request, extraArgs: ['--model', 'c/d'] })).toMatchObject({
    args: `run --auto --model c/d --session ${id} --format json`.split(' '),
    input: '-h',
  })
  for (const extraArgs of [['--fork'], ['-c'], ['--dir=x'], ['--thinking', 'more']])
    expect(() => oneShot.command({ ...request, extraArgs })).toThrow('cannot be passed')
})

test('a single turn is refused outside the folder of its session', () => {
  const cwd = scratchFolder()
  const store = change(recorded(), `UPDATE session SET directory = '${cwd}'`)
  const prepareIn = (cwd: string) => () =>
    oneShot.prepare({ id, store }, { ...invocation(''), cwd })
  expect(prepareIn(cwd)).not.toThrow()
  expect(prepareIn(store)).toThrow(`only in ${cwd}`)
})

test('a session whose folder has gone cannot be resumed from another', async () => {
  const session = { id, store: change(recorded(), "UPDATE session SET directory = '/no/such'") }
  expect(await opencode.findSession(session, {})).toMatchObject({ kind: 'found' })
  expect(await opencode.findSession(session, {}, scratchFolder())).toEqual({
    kind: 'missing',
    searched: expect.stringContaining('/no/such has gone'),
  })
})
