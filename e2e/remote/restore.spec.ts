// Agents on another machine, through a real sshd: lost links, reboots of either side, and updates.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildOtherHost } from '../support/other-build'
import { isAlive } from '../support/processes'
import { BOTH_REMOTES, expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { node22, type Reprise } from '../support/reprise'

/** Hermes from the menu, and Claude Code typed into a shell. */
async function startAgents(reprise: Reprise, box: RemoteDriver) {
  await reprise.start()
  await box.add()
  await reprise.json('hooks', 'install', 'hermes', '--host', 'box')
  const [hermes, claude] = [await box.open(undefined, 'hermes'), await box.open()]
  await reprise.enter(claude, 'claude')
  await reprise.until(claude, { agent: 'claude', host: 'box' })
  const sessions = {
    [claude]: await reprise.remember(claude, 'marmot'),
    [hermes]: await reprise.remember(hermes, 'walrus'),
  }
  return { hermes, claude, sessions }
}

test('a cut link, a frozen one and a local reboot leave the same remote processes, and lose nothing @long', async ({
  reprise,
  remote,
}) => {
  test.slow()
  const box = new RemoteDriver(reprise, remote)
  const { hermes, claude, sessions } = await startAgents(reprise, box)
  const pids = {
    [hermes]: (await reprise.pane(hermes)).pid,
    [claude]: (await reprise.pane(claude)).pid,
  }
  const expectSameProcesses = async () => {
    for (const pane of [hermes, claude])
      await reprise.until(pane, { offline: false, pid: pids[pane], sessionId: sessions[pane] })
  }

  await remote.link.cut()
  await reprise.until(claude, {
    offline: true,
    restore: { reason: 'host-unreachable' },
    sessionId: sessions[claude],
  })
  await box.there(`pane send ${claude} /clear --enter`)
  const idThere = async () =>
    (await box.there('pane list')).find(({ id }) => id === claude).sessionId
  await expect.poll(idThere).not.toBe(sessions[claude])
  sessions[claude] = await idThere()
  await remote.link.restore()
  await expectSameProcesses()
  await reprise.remember(claude, 'gecko')

  await remote.link.freeze()
  await box.until({ state: 'stalled' })
  await expect.poll(async () => (await box.info()).message).toContain('Nothing was heard')
  await remote.link.restore()
  await expectSameProcesses()

  await reprise.reboot()
  await expectSameProcesses()
  expect(
    (await reprise.json('report')).panes.map(({ host, restore }) => `${host} ${restore.state}`),
  ).toEqual(['box live', 'box live'])
  // Stopping here stops nothing there.
  await reprise.json('host', 'restart')
  await expectSameProcesses()
  expect(await box.recall(hermes)).toContain('remember walrus')
  const conversation = await box.recall(claude)
  expect(conversation).toContain('remember gecko')
  expect(conversation).not.toContain('marmot')
})

for (const where of BOTH_REMOTES) {
  test(`the same conversations return after a remote reboot, after both reboot, and from a wiped remote${where || ' @long'}`, async ({
    reprise,
    remote,
  }) => {
    test.slow()
    const box = new RemoteDriver(reprise, remote)
    const { hermes, claude, sessions } = await startAgents(reprise, box)
    const words = { [hermes]: 'walrus', [claude]: 'marmot' }
    const expectConversations = async () => {
      for (const pane of [claude, hermes]) {
        expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({
          sessionId: sessions[pane],
          cwd: remote.machine.project,
          unprotected: null,
        })
        expect((await box.recall(pane)).match(/remember (walrus|marmot)/g)).toEqual([
          `remember ${words[pane]}`,
        ])
      }
    }
    expect((await reprise.json('check')).panes).toMatchObject(
      Array(2).fill({
        host: 'box',
        ready: true,
        warnings: [expect.stringMatching(/^box: After a reboot/)],
      }),
    )

    await remote.powerOff()
    await reprise.untilRestore(claude, 'blocked', 'host-unreachable')
    await remote.powerOn()
    await expectConversations()
    expect(await reprise.json('report')).toMatchObject({ host: 'box', cause: 'reboot' })

    // With sshd down, two local reboots: the panes wait as remote, and never become local shells.
    await remote.powerOff()
    for (let reboots = 0; reboots < 2; reboots++) {
      await reprise.reboot()
      for (const pane of [hermes, claude]) {
        expect(await reprise.untilRestore(pane, 'blocked', 'host-unreachable')).toMatchObject({
          host: 'box',
          sessionId: sessions[pane],
        })
        expect((await reprise.cli('pane', 'send', pane, 'x')).stderr).toContain(
          'box is out of reach',
        )
      }
    }
    await remote.powerOn()
    await expectConversations()

    await Promise.all([remote.powerOff(), reprise.powerOff()])
    await box.wipeState()
    await remote.powerOn()
    await reprise.start()
    await expectConversations()
  })
}

test('a host built without Hermes is sent nothing about it, restores the rest, and resumes it once updated @long', async ({
  reprise,
  remote,
}) => {
  test.slow()
  const box = new RemoteDriver(reprise, remote)
  const { hermes, claude, sessions } = await startAgents(reprise, box)
  const { settingsFile } = await box.there('host status')
  const callLog = join(remote.machine.home, 'calls')
  const old = await buildOtherHost(join(remote.machine.home, 'old'), {
    version: '0.0.9',
    without: 'hermes',
    callLog,
  })
  const startOld = async () => {
    const started = await remote.run(
      `REPRISE_HOME='${join(settingsFile, '..')}' node '${old}' host start`,
    )
    expect(started.status, started.stderr).toBe(0)
  }
  const expectGated = async () => {
    await box.until({
      state: 'connected',
      info: { version: '0.0.9' },
      missingCapabilities: ['agent-session.hermes-resume.v1'],
    })
    const gated = await reprise.untilRestore(hermes, 'blocked', 'host-too-old')
    expect(gated).toMatchObject({ agent: 'hermes', sessionId: sessions[hermes] })
    expect(gated.restore.actions).toContain('update-host')
    await reprise.untilRestore(claude, 'confirmed')
  }

  // First it finds a record of an agent that it does not know; then it has lost all records.
  await remote.powerOff()
  await startOld()
  await remote.powerOn()
  await expectGated()
  await remote.powerOff()
  await box.until({ state: 'offline' })
  await box.wipeState()
  await startOld()
  await remote.powerOn()
  await expectGated()

  expect((await reprise.cli('pane', 'retry', hermes)).stderr).toContain('does not know Hermes')
  expect((await reprise.cli('pane', 'new', '--host', 'box', '--', 'hermes')).stderr).toContain(
    'does not know Hermes',
  )
  expect((await reprise.cli('pane', 'start-fresh', hermes)).stderr).toContain(
    'does not know Hermes',
  )
  const calls = readFileSync(callLog, 'utf8')
  expect(calls).toContain(sessions[claude])
  expect(calls).not.toMatch(new RegExp(`${hermes}|"hermes"`))

  await reprise.untilReady(claude)
  const answer = remote.machine.model.hold('remember slowly')
  await reprise.enter(claude, 'remember slowly')
  await answer.requested
  const update = reprise.json('remote', 'update', 'box')
  await box.until({ state: 'updating', progress: { label: 'Waiting for 1 working agent' } })
  answer.release()
  expect(await update).toMatchObject({ state: 'connected', missingCapabilities: [] })
  expect((await reprise.untilRestore(hermes, 'confirmed')).sessionId).toBe(sessions[hermes])
  expect(await box.recall(hermes)).toContain('remember walrus')
  expect(await box.recall(claude)).toContain('noted slowly')
})

test('a newer build reattaches to the running host, hands over when asked, and is never downgraded @long', async ({
  machine,
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const own = reprise.command
  const newer = [node22, await buildOtherHost(join(machine.root, 'newer'), { version: '99.0.0' })]
  await reprise.start()
  const { version } = await box.add()
  const pane = await box.open(['claude'])
  await reprise.remember(pane, 'walrus')
  const { pid } = await reprise.pane(pane)

  reprise.command = newer
  await reprise.json('host', 'restart')
  await box.until({ state: 'connected', info: { version } })
  expect((await reprise.pane(pane)).pid).toBe(pid)
  expect((await reprise.json('remote', 'update', 'box')).version).toBe('99.0.0')
  await reprise.untilRestore(pane, 'confirmed')
  expect(await isAlive(pid)).toBe(false)

  reprise.command = own
  await remote.powerOff()
  await reprise.json('host', 'restart')
  await remote.powerOn()
  await box.until({ state: 'connected', info: { version: '99.0.0' } })
  expect(await reprise.cli('remote', 'update', 'box')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('newer'),
  })
  expect(await box.recall(pane)).toContain('remember walrus')
})
