import { join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { requireAgent, setCustomAgents } from '../../agents/lookup'
import { put, scratchFolder } from '../../agents/test-support'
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
