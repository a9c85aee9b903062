// What a release stored must open, whole, in every later one. Never edit a fixture: add one, with
//   REPRISE_WRITE_FIXTURE=1 npm test -- e2e released-state
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from '../support/files'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { checkout, type Reprise } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const FIXTURES = join(checkout, 'e2e/fixtures/released-state')
/** The rest is made anew at each start, or holds nothing of the user's. */
const STORED = ['reprise.db', 'settings.json', 'consent.json', 'scrollback', 'kept']

/** All that a user would miss, as clients see it. */
async function describeState(reprise: Reprise) {
  const { layout, panes, closedPanes, remotes, appearance, agents } = await reprise.state()
  const described = Object.values(panes).map(async ({ id, host, name, cwd, agent, sessionId }) => [
    id,
    {
      ...{ host, name, cwd, agent, sessionId },
      ...(host === 'local' && {
        sessions: await reprise.call('pane.history', { pane: id }),
        firstLines: (await reprise.read(id)).split('\n').slice(0, 2),
      }),
    },
  ])
  const pinned = (await reprise.json('sessions', 'list', '--host', 'local'))
    .filter((session: { pinned: boolean }) => session.pinned)
    .map(({ id, title }: Record<string, string>) => ({ id, title }))
  return {
    layout,
    panes: Object.fromEntries(await Promise.all(described)),
    closedPanes,
    remotes: remotes.map(({ name, destination }) => ({ name, destination })),
    appearance,
    hermesHooks: agents.find(({ id }) => id === 'hermes')?.hooks,
    pinned,
  }
}

if (process.env.REPRISE_WRITE_FIXTURE) {
  test('writes the fixture of this version', async ({ machine, reprise, remote }) => {
    useStandIn(reprise)
    writeFile(join(machine.home, '.bashrc'), "PS1='$ '\n")
    writeFile(
      reprise.paths.settingsFile,
      '{\n  // Easier to read\n  "fontSize": 15,\n  "restore": "ask",\n}\n',
    )
    await reprise.start()
    await reprise.json('hooks', 'install', 'hermes')
    const agent = await reprise.open(['claude', '--model', 'opus'], { name: 'api' })
    const first = await reprise.remember(agent, 'walrus')
    await reprise.prompt(agent, '/clear')
    await expect.poll(async () => (await reprise.pane(agent)).sessionId).not.toBe(first)
    const second = await reprise.remember(agent, 'otter')
    await reprise.json('sessions', 'rename', second, 'Naïve 日本語 title')
    await reprise.json('sessions', 'pin', second)
    const shell = await reprise.open(undefined, { split: { pane: agent, direction: 'row' } })
    await reprise.untilText(shell, '$')
    await reprise.enter(shell, String.raw`printf '\e[32mcafé\e[0m %s\n' saved`)
    await reprise.untilText(shell, 'café saved')
    const asleep = await reprise.open(['claude'], { cwd: machine.folder('other') })
    await reprise.remember(asleep, 'heron')
    await reprise.call('pane.sleep', { pane: asleep })
    await reprise.call('pane.close', { pane: await reprise.open(undefined, { name: 'closed' }) })
    const box = new RemoteDriver(reprise, remote)
    await box.add()
    await reprise.remember(await box.open(['claude']), 'stoat')

    const folder = join(FIXTURES, (await reprise.call('host.info', {})).version)
    const expected = await describeState(reprise)
    await reprise.json('host', 'stop')
    for (const name of STORED)
      cpSync(join(reprise.paths.home, name), join(folder, 'state', name), { recursive: true })
    writeFileSync(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`)
  })
} else {
  for (const version of readdirSync(FIXTURES)) {
    test(`the state folder of ${version} opens whole`, async ({ reprise }) => {
      const expected = JSON.parse(readFileSync(join(FIXTURES, version, 'expected.json'), 'utf8'))
      cpSync(join(FIXTURES, version, 'state'), reprise.paths.home, { recursive: true })
      // The second start reads what the first has written.
      for (const verb of ['start', 'restart']) {
        const { notices } = await reprise.json('host', verb)
        expect(notices).toEqual([])
        expect(await describeState(reprise)).toMatchObject(expected)
      }
    })
  }
}
