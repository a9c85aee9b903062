// A standby keeps this machine's conversations, and carries on when it is lost.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS } from '../support/agent-driver'
import { addHost, expectWorkIn, leaveWorkUnfinished, turnOn } from '../support/moves'
import { expect, test } from '../support/remote'
import type { RemoteDriver } from '../support/remote-driver'
import { openUnasking } from '../support/repositories'
import type { Reprise } from '../support/reprise'

async function untilCopied(reprise: Reprise, panes: number) {
  await expect
    .poll(async () => (await reprise.state()).standby)
    .toMatchObject({ panes, behind: 0, problems: [] })
}

/** Takes a turn with the standby's own command. @returns what reached its model */
async function turnThere(box: RemoteDriver, pane: string, word: string) {
  expect(await box.there(`pane prompt ${pane} 'remember ${word}' --wait`)).toMatchObject({
    outcome: 'finished',
  })
  return box.remote.machine.model.conversationFor(`remember ${word}`)
}

test('with this machine wiped, Hermes, Claude Code and Codex carry on from the standby @privileged', async ({
  reprise,
  remote,
  machine,
}) => {
  test.slow()
  await reprise.start()
  const box = await addHost(reprise, remote, [...CORE_AGENTS])
  await reprise.json('standby', 'set', 'box')
  leaveWorkUnfinished(machine)
  const panes = []
  for (const agent of CORE_AGENTS) {
    await reprise.json('hooks', 'install', agent)
    const id = await reprise.open(undefined, { agent })
    await turnOn(reprise, machine, id, `walrus${agent}`)
    await turnOn(reprise, machine, id, `heron${agent}`)
    panes.push(await reprise.pane(id))
  }
  await untilCopied(reprise, 3)
  expect((await reprise.cli('check')).stdout).toMatch(/Copied to box \d+ s ago/)
  await reprise.powerOff()
  for (const folder of [machine.home, reprise.paths.home]) rmSync(folder, { recursive: true })
  await remote.powerOff()
  await remote.powerOn()

  const copies = await box.there('standby list')
  expect(copies.map(({ id }) => id).sort()).toEqual(panes.map(({ id }) => id).sort())
  for (const { id, agent, sessionId } of panes) {
    const pane = await box.there(`standby resume ${id}`)
    expect(pane).toMatchObject({ id, sessionId })
    expectWorkIn(remote.machine, pane.cwd)
    expect(await turnThere(box, id, `otter${agent}`)).toMatch(
      new RegExp(`noted walrus${agent}.*noted heron${agent}`, 's'),
    )
  }
})

test('a machine that returns does not resume beside the takeover @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  const box = await addHost(reprise, remote, ['claude'])
  await reprise.json('standby', 'set', 'box')
  await turnOn(reprise, machine, pane, 'walrus')
  await untilCopied(reprise, 1)
  await reprise.powerOff()
  await box.there(`standby resume ${pane}`)
  await turnThere(box, pane, 'heron')
  await reprise.start()
  await reprise.until(pane, { host: 'box', offline: false })
  expect(Object.keys((await reprise.state()).panes)).toEqual([pane])
  expect(await turnOn(reprise, remote.machine, pane, 'otter')).toMatch(/noted walrus.*noted heron/s)
})

test('a machine that is still up gives way to a takeover @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  const box = await addHost(reprise, remote, ['claude'])
  await reprise.json('standby', 'set', 'box')
  await turnOn(reprise, machine, pane, 'walrus')
  await untilCopied(reprise, 1)
  await box.there(`standby resume ${pane}`)
  await reprise.until(pane, { host: 'box', offline: false })
  expect(Object.keys((await reprise.state()).panes)).toEqual([pane])
})

test('if both machines went on, both lines are kept @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  const box = await addHost(reprise, remote, ['claude'])
  await reprise.json('standby', 'set', 'box')
  await turnOn(reprise, machine, pane, 'walrus')
  await untilCopied(reprise, 1)
  await remote.link.cut()
  await box.there(`standby resume ${pane}`)
  await turnThere(box, pane, 'heron')
  await turnOn(reprise, machine, pane, 'otter')
  await remote.link.restore()
  await reprise.call('remote.reconnect', { host: 'box' })
  await reprise.until(pane, { host: 'box', offline: false })
  const [kept] = Object.values((await reprise.state()).panes).filter(({ id }) => id !== pane)
  expect(kept).toMatchObject({ host: 'local', status: 'asleep' })
  expect(await turnOn(reprise, remote.machine, pane, 'newt')).toMatch(/noted walrus.*noted heron/s)
  // The two machines of a test see each other's processes, and so would find the session in use.
  await reprise.call('pane.sleep', { pane })
  expect(await turnOn(reprise, machine, kept.id, 'lynx')).toMatch(/noted walrus.*noted otter/s)
})

test('a standby catches up after time offline, keeps only the chosen folders, and is cleared when turned off @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const cwd = machine.folder('private')
  const pane = await openUnasking(reprise, 'claude')
  const other = await reprise.open(undefined, { agent: 'claude', cwd })
  const box = await addHost(reprise, remote, ['claude'])
  await reprise.json('standby', 'set', 'box', '--only', machine.project)
  await turnOn(reprise, machine, pane, 'walrus')
  await turnOn(reprise, machine, other, 'lynx')
  await untilCopied(reprise, 1)
  await remote.link.cut()
  await box.until({ state: 'offline' })
  await turnOn(reprise, machine, pane, 'heron')
  expect((await reprise.cli('check')).stdout).toMatch(
    /box lacks the latest of 1 of 1 pane.*out of reach/,
  )
  await remote.link.restore()
  await untilCopied(reprise, 1)
  expect(await box.there('standby list')).toMatchObject([{ id: pane, agent: 'claude', turns: 2 }])
  await reprise.json('standby', 'off')
  expect(await box.there('standby list')).toEqual([])
  expect(
    (await remote.run('grep -rl walrus .local/state; find .local/state -name "*.pack"')).stdout,
  ).toBe('')
})

test('a copy that lacks its files does not count as fresh, and that of a closed pane goes @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  const box = await addHost(reprise, remote, ['claude'])
  const packages = join(machine.project, 'packages')
  mkdirSync(packages)
  for (let count = 0; count <= 10_000; count++) writeFileSync(join(packages, `${count}`), '')
  await turnOn(reprise, machine, pane, 'walrus')
  await reprise.json('standby', 'set', 'box')
  await expect
    .poll(async () => (await reprise.state()).standby)
    .toMatchObject({ behind: 1, problems: [expect.stringContaining('over 10,000 files')] })
  expect(await box.there('standby list')).toMatchObject([{ id: pane, turns: 1 }])
  rmSync(packages, { recursive: true })
  await turnOn(reprise, machine, pane, 'heron')
  await untilCopied(reprise, 1)

  await reprise.json('pane', 'close', pane)
  await reprise.json('standby', 'status')
  expect(await box.there('standby list')).toEqual([])
})
