import { join } from 'node:path'
import type { CoreAgent } from '../support/agent-driver'
import { addHost, move } from '../support/moves'
import { haveSession } from '../support/past-sessions'
import {
  type Build,
  expectResumed,
  expectServedBy,
  startAgents,
  test,
  wordsIn,
} from '../support/released-build'
import { expect } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { openUnasking } from '../support/repositories'
import { Reprise } from '../support/reprise'
import { quote } from '../support/ssh/account'

test.slow()

/** History and Git on the remote, asked for through the local host. */
async function expectHistoryAndGit(
  reprise: Reprise,
  { remote }: RemoteDriver,
  sessions: Record<CoreAgent, string>,
) {
  const { project, model } = remote.machine
  await reprise.json('sessions', 'rename', sessions.claude, 'Far away')
  await reprise.json('sessions', 'pin', 'Far away')
  expect(await reprise.json('sessions', 'search', 'pelican', '--host', 'box')).toMatchObject([
    { id: sessions.claude, host: 'box', title: 'Far away', pinned: true, cwd: project },
  ])
  expect(JSON.stringify(await reprise.json('sessions', 'show', sessions.codex))).toContain(
    'noted saffron',
  )
  await reprise.json('pane', 'close', 'claude')
  expect(
    await reprise.json('ask', '--host', 'box', '--resume', 'Far away', 'recall asked'),
  ).toMatchObject({ text: 'recalled asked' })
  expect(wordsIn(model.conversationFor('recall asked'))).toEqual(['pelican'])
  await reprise.json('pane', 'reopen')
  await reprise.json('pane', 'wait', 'claude', '--restore', 'confirmed')

  const there = { host: 'box', cwd: project }
  await remote.run('echo A second line >> project/README.md')
  expect(await reprise.call('git.changes', there)).toMatchObject({
    branch: 'main',
    files: [{ path: 'README.md', kind: 'modified', lines: { added: 1, removed: 0 } }],
  })
  expect(await reprise.call('git.diff', { ...there, path: 'README.md' })).toContain(
    '+A second line',
  )
  const worktree = await reprise.call('git.addWorktree', { ...there, branch: 'side' })
  expect(await reprise.call('git.loss', { host: 'box', cwd: worktree })).toMatchObject({
    branch: 'side',
    uncommitted: [],
  })
}

/** Installs a build on the remote, leaves its host running there, and forgets the remote here. */
async function installWith(build: Build, reprise: Reprise, box: RemoteDriver) {
  const installer = new Reprise(reprise.machine)
  installer.env.REPRISE_HOME = join(reprise.machine.root, 'installer')
  installer.command = build.command
  await installer.start()
  await new RemoteDriver(installer, box.remote).add()
  await installer.json('host', 'stop')
}

for (const [title, here, there] of [
  ["the last release works as this build's remote", 'current', 'released'],
  ["this build works as the last release's remote", 'released', 'current'],
] as const) {
  test(`${title} @long`, async ({ builds, remote, reprise }) => {
    const box = new RemoteDriver(reprise, remote)
    await installWith(builds[there], reprise, box)
    reprise.command = builds[here].command
    await reprise.start()
    await box.add()
    await expectServedBy(reprise, builds[here])
    await expectServedBy(reprise, builds[there], 'box')
    await reprise.json('hooks', 'install', 'hermes', '--host', 'box')
    const sessions = await startAgents(reprise, '--host', 'box', '--cwd', 'project')
    await expectHistoryAndGit(reprise, box, sessions)

    const { settingsFile } = await box.there('host status')
    const reboot = async (atBoot?: Build) => {
      await remote.powerOff()
      await box.until({ state: 'offline' })
      if (atBoot) {
        const state = `REPRISE_REMOTE=1 REPRISE_HOME=${quote(join(settingsFile, '..'))}`
        const started = await remote.run(
          `${state} ${atBoot.command.map(quote).join(' ')} host start`,
        )
        expect(started.status, started.stderr).toBe(0)
      }
      await remote.powerOn()
      await box.until({ state: 'connected' })
    }
    // This build has been installed there by now, and the launcher starts the newest bundle.
    await reboot(there === 'released' ? builds.released : undefined)
    await expectServedBy(reprise, builds[there], 'box')
    await expectResumed(reprise, remote.machine, sessions, 'first')
    expect(await reprise.json('report')).toMatchObject({ host: 'box', cause: 'reboot' })

    // Left to the launcher, a remote that ran the release comes back on this build.
    await reboot()
    await expectServedBy(reprise, builds.current, 'box')
    await expectResumed(reprise, remote.machine, sessions, 'second', ['first'])
  })
}

test("the last release's remote is sent no pane until it is updated @long", async ({
  builds,
  remote,
  reprise,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await installWith(builds.released, reprise, box)
  const pane = await openUnasking(reprise, 'claude')
  await reprise.remember(pane, 'walrus')
  await addHost(reprise, remote, [])
  const { pid } = await reprise.pane(pane)
  expect(await reprise.call('pane.planMove', { pane, to: 'box' })).toMatchObject({
    fix: 'update-host',
  })
  await expect(reprise.call('pane.moveTo', { pane, to: 'box' })).rejects.toThrow(
    'Nothing was stopped or sent',
  )
  await expect(reprise.call('standby.set', { to: 'box' })).rejects.toThrow(/update/i)
  expect(await reprise.pane(pane)).toMatchObject({ pid, host: 'local' })
  await reprise.json('remote', 'update', 'box')
  await move(reprise, pane, 'box')
  expect(await box.recall(pane)).toContain('noted walrus')
})

test("ask --cwd is followed by the last release's remote @long", async ({
  builds,
  remote,
  reprise,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const { machine } = remote
  const [below, notes] = [machine.folder('project/below'), machine.folder('notes')]
  const sessionId = await haveSession(machine, 'claude', 'remember pelican')
  await haveSession(machine, 'claude', 'remember heron', { cwd: notes })
  await installWith(builds.released, reprise, box)
  await reprise.start()
  await box.add()
  await expectServedBy(reprise, builds.released, 'box')
  const words = ['--host', 'box', '--continue', '--no-fallback', '--cwd', 'project/below', 'hello']
  expect(await reprise.json('ask', ...words)).toMatchObject({ sessionId, cwd: below })
})
