// The real Grok, in what the conformance suite does not ask of every agent.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from 'shell-quote'
import { DRIVERS } from '../support/agent-driver'
import { expect, test } from '../support/reprise'

const UNASKED = {
  grok: ['--allow', 'Bash'],
  claude: ['--permission-mode=manual', '--allowedTools=Bash'],
}

test.beforeEach(async ({ reprise }) => {
  test.slow()
  await reprise.start()
  await reprise.json('hooks', 'install', 'grok')
})

test('Grok works in the folder that is chosen for it, once its old one has gone @long', async ({
  machine,
  reprise,
}) => {
  const old = machine.folder('project/old')
  const pane = await reprise.open(['grok', ...UNASKED.grok], { cwd: old })
  await reprise.remember(pane, 'walrus')
  await reprise.json('pane', 'sleep', pane)
  rmSync(old, { recursive: true })
  await reprise.json('pane', 'retry', pane, '--cwd', machine.project)

  const { tool, input } = DRIVERS.grok.shell
  machine.model.callTool('remember heron', tool, input('mkdir here'))
  await reprise.remember(pane, 'heron')
  expect(existsSync(join(machine.project, 'here'))).toBe(true)
  await reprise.call('pane.turns', { pane })
  await reprise.reboot()
  expect(await reprise.recall(pane)).toMatch(/noted walrus.*noted heron/s)
  expect(await reprise.pane(pane)).toMatchObject({
    cwd: machine.project,
    restore: { state: 'confirmed', warnings: [] },
  })
})

for (const [outer, inner] of [
  ['claude', 'grok'],
  ['grok', 'claude'],
])
  test(`${inner}, run as a tool of ${outer}, is not taken for it @long`, async ({
    machine: { model },
    reprise,
  }) => {
    const pane = await reprise.open([outer, ...UNASKED[outer]])
    const sessionId = await reprise.remember(pane, 'walrus')
    const { tool, input } = DRIVERS[outer].shell
    const nested = quote([...DRIVERS[inner].oneTurn, 'remember nestedword'])
    model.callTool('remember heron', tool, input(`${nested} </dev/null`))
    await reprise.remember(pane, 'heron')

    expect(model.requestFor('remember heron')?.toolResults.join()).toContain('noted nestedword')
    expect(await reprise.pane(pane)).toMatchObject({ agent: outer, sessionId })
    const turns = await reprise.call('pane.turns', { pane })
    expect(turns.map(({ prompt }) => prompt)).toEqual(['remember walrus', 'remember heron'])
  })
