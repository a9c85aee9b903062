// What Reprise says of a remote: while its link is down, and when it gives advice.

import { join } from 'node:path'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { runProgram } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

test('attach says that the link is down and that keys are not sent, and goes on when it is back @long', async ({
  machine,
  remote,
  reprise,
}) => {
  const tmux = async (...words: string[]) => {
    const own = ['tmux', '-u', '-S', join(machine.root, 'tmux'), '-f', '/dev/null']
    return (await runProgram([...own, ...words], { env: reprise.env })).stdout
  }
  const screen = () => expect.poll(() => tmux('capture-pane', '-p'), { intervals: [100] })
  const run = (line: string) => tmux('send-keys', line, 'Enter')
  const NOTE = 'box is out of reach. Keys are not sent until it is back.'
  const LOST = 'Keys typed while the link was down were not sent.'
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const pane = await box.open()
  await reprise.enter(pane, 'echo before-$((1+1))')
  await tmux(
    'new',
    '-d',
    '-x',
    '100',
    '-y',
    '30',
    `${reprise.command.join(' ')} attach ${pane}; cat`,
  )
  await screen().toContain('before-2')

  for (const outage of ['cut', 'freeze'] as const) {
    await remote.link[outage]()
    await screen().toContain(NOTE)
    await screen().toContain('before-2')
    await run('echo dropped')
    // tmux hands keys on in its own time, and they must not arrive after the link has.
    await reprise.json('remote', 'list')
    await remote.link.restore()
    await screen().not.toContain(NOTE)
    await screen().toContain(LOST)
    await run(`echo after-${outage}-$((1+1))`)
    await screen().toContain(`after-${outage}-2`)
    await screen().not.toContain(LOST)
  }
  expect(await reprise.read(pane)).not.toContain('dropped')

  await reprise.call('remote.disconnect', { host: 'box' })
  await screen().toContain('You disconnected from it.\nRun "reprise remote reconnect box"')
  await tmux('send-keys', 'C-]')
  await screen().toContain('Detached. box is still out of reach.')
})

test("a remote's advice names the remote, and works when it is typed here @long", async ({
  remote,
  reprise,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const pane = await box.open(['hermes'])
  const advice = 'reprise hooks install hermes --host box'
  await expect.poll(async () => (await reprise.pane(pane)).unprotected).toContain(`"${advice}"`)
  expect((await reprise.cli('check')).stdout).toContain(`"${advice}"`)
  expect((await box.there('pane list'))[0].unprotected).toContain('"reprise hooks install hermes"')

  await reprise.json(...advice.split(' ').slice(1))
  const stateOn = async (host: string) =>
    (await reprise.call('hooks.status', { host, agent: 'hermes' })).state
  expect([await stateOn('box'), await stateOn('local')]).toEqual(['installed', 'not-installed'])
})

test("a lost link does not change the report of a remote's restore @long", async ({
  remote,
  reprise,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const outcomes = async () =>
    (await reprise.state()).report?.panes.map(({ restore }) => restore.state)
  const standIn = useStandIn({ machine: remote.machine, env: { ...remote.machine.env } })
  await reprise.start()
  await box.add()
  const pane = await box.open(['claude'])
  await reprise.remember(pane, 'walrus')
  // The agent is slow to load, so the report is still following this pane.
  standIn.set('gate')
  await remote.powerOff()
  await remote.powerOn()
  await expect.poll(outcomes).toEqual(['launched'])

  await remote.link.cut()
  await reprise.untilRestore(pane, 'blocked', 'host-unreachable')
  expect(await outcomes()).toEqual(['launched'])

  await remote.link.restore()
  await box.until({ state: 'connected' })
  standIn.set('open')
  await expect.poll(outcomes).toEqual(['confirmed'])
})
