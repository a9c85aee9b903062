import { mkdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { requireAgent, setCustomAgents } from '../../agents/lookup'
import { fixture, put, scratchFolder } from '../../agents/test-support'
import { statePaths } from '../../platform/paths'
import { AgentStores } from './agent-stores'

function setUp() {
  const home = scratchFolder()
  const stores = new AgentStores(
    statePaths({ REPRISE_HOME: join(home, 'state') }),
    resolve('out/host'),
  )
  onTestFinished(() => stores.dispose())
  return { home, stores, env: { HOME: home } }
}

test("a custom agent's session is looked up by the definition that its pane started with", async () => {
  const { home, stores, env } = setUp()
  setCustomAgents({
    tool: { command: ['tool'], resume: ['tool', '{id}'], transcript: '~/chats/{id}' },
  })
  const agent = requireAgent('tool')
  setCustomAgents({})
  put(join(home, 'chats/one'), 'text')
  const find = (id) => stores.findSession(agent, { id, store: null }, env)
  expect(await find('one')).toMatchObject({ kind: 'found' })
  expect(await find('two')).toEqual({ kind: 'missing', searched: join(home, 'chats') })
})

test('a launch while the hooks are being removed does not put them back', async () => {
  const { home, stores, env } = setUp()
  const hermes = requireAgent('hermes')
  await stores.consent.install(hermes, env)
  const [, unhooked] = await Promise.all([
    stores.consent.remove(hermes, env),
    stores.consent.prepare(hermes, env, join(home, '.hermes')),
  ])
  expect(unhooked).toContain('reprise hooks install hermes')
  expect(stores.consent.stateOf(hermes)).toBe('not-installed')
  expect(await stores.consent.status(hermes, env)).toMatchObject([{ installed: false }])
})

test('a damaged consent file is named, and is not written over', async () => {
  const { home, stores, env } = setUp()
  const hermes = requireAgent('hermes')
  const file = join(home, 'state/consent.json')
  const damaged = '{"version": 1, "agents": {"hermes": {"stores": ["/profile"],}}}'
  put(file, damaged)
  expect(stores.consent.stateOf(hermes)).toBe('not-installed')
  for (const verb of ['install', 'remove', 'status'])
    await expect(stores.consent[verb](hermes, env)).rejects.toThrow(`${file} cannot be read`)
  expect(readFileSync(file, 'utf8')).toBe(damaged)
})

test("a stop waits for a cancelled turn's change to the store to be undone", async () => {
  const { home, stores, env } = setUp()
  const store = join(home, '.hermes')
  mkdirSync(store)
  const database = new Database(join(store, 'state.db'))
  onTestFinished(() => void database.close())
  database.exec(fixture('hermes', 'schema.sql'))
  database.exec(
    `INSERT INTO sessions (id, source, started_at, system_prompt) VALUES ('s', 'cli', 0, 'rules')`,
  )
  const prompt = () => database.prepare('SELECT system_prompt FROM sessions').pluck().get()
  const [started, cancelled] = [Promise.withResolvers(), Promise.withResolvers()]
  const turn = { program: ['hermes'], args: ['--ignore-rules'], cwd: home, env }
  const asked = stores.aroundTurn(requireAgent('hermes'), { id: 's', store }, turn, () => {
    started.resolve(prompt())
    return cancelled.promise
  })
  const failure = expect(asked).rejects.toThrow('cancelled')
  expect(await started.promise).toBeNull()
  cancelled.reject(new Error('cancelled'))
  await stores.dispose()
  expect(prompt()).toBe('rules')
  await failure
})
