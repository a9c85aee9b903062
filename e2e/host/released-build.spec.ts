import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { focusedPaneId } from '../../src/shared/protocol/state'
import { CORE_AGENTS } from '../support/agent-driver'
import { filesHolding, writeFile } from '../support/files'
import { transcriptOf } from '../support/past-sessions'
import { isAlive } from '../support/processes'
import {
  expectResumed,
  expectServedBy,
  startAgents,
  test,
  wordsIn,
} from '../support/released-build'
import { expect } from '../support/remote'
import type { Reprise } from '../support/reprise'
import { savedScreenOf } from '../support/saved-screen'

test.slow()

/** All that a user would miss, apart from screens and conversations. */
async function describeState(reprise: Reprise) {
  const { layout, panes, closedPanes, appearance, preferences, agents } = await reprise.state()
  const described = Object.values(panes).map(async ({ id, name, cwd, agent, sessionId }) => {
    const sessions = await reprise.call('pane.history', { pane: id })
    return [id, { name, cwd, agent, sessionId, sessions }]
  })
  const sessions = await reprise.json('sessions', 'list')
  return {
    layout,
    panes: Object.fromEntries(await Promise.all(described)),
    paneIds: Object.keys(panes).sort(),
    closedPanes,
    appearance,
    preferences,
    hermesHooks: agents.find(({ id }) => id === 'hermes')?.hooks,
    sessionIds: sessions.map(({ id }) => id).sort(),
    pinned: sessions.filter(({ pinned }) => pinned).map(({ id, title }) => ({ id, title })),
  }
}

for (const ending of ['a planned stop', 'a power cut']) {
  test(`the state that the last release left at ${ending} opens whole @long`, async ({
    builds: { released, current },
    machine,
    reprise,
  }) => {
    const [docs, site] = [machine.folder('project/docs'), machine.folder('site')]
    writeFile(
      reprise.paths.settingsFile,
      '{\n  // Easier to read\n  "fontSize": 15,\n  "theme": "dark",\n  "notifications": false,\n}\n',
    )
    reprise.command = released.command
    await reprise.json('hooks', 'install', 'hermes')
    await reprise.start()
    await expectServedBy(reprise, released)
    const sessions = await startAgents(reprise)
    const make = async (name: string, ...words: string[]) =>
      (await reprise.json('pane', 'new', '--name', name, ...words)).id

    const shell = await make('shell', '--right', 'claude')
    await make('below', '--below', 'shell')
    await reprise.enter(shell, String.raw`cd docs && printf '\e[32mcafé\e[0m 日本語 %s\n' saved`)
    await reprise.until(shell, { cwd: docs })
    const workspace = await reprise.call('workspace.open', { cwd: site, empty: true })
    await reprise.call('workspace.rename', { workspaceId: workspace.id, name: 'The site' })
    const inSite = (name: string) =>
      reprise.open(['claude'], { name, cwd: site, workspaceId: workspace.id })
    const [asleep, closed] = [await inSite('asleep'), await inSite('closed')]
    const asleepSession = await reprise.remember(asleep, 'heron')
    const closedSession = await reprise.remember(closed, 'otter')
    await reprise.json('pane', 'sleep', asleep)
    await reprise.json('pane', 'close', closed)

    const tabs = (await reprise.state()).layout.workspaces[0].tabs
    const { id: tabId, root } = tabs.find((tab) => JSON.stringify(tab).includes(shell))
    await reprise.call('tab.rename', { tabId, name: 'Split three ways' })
    await reprise.call('split.resize', { splitId: root.id, ratio: 0.6 })
    await reprise.call('pane.focus', { pane: shell })
    await reprise.call('pane.zoom', { pane: shell, zoomed: true })
    await reprise.json('sessions', 'rename', sessions.codex, 'Naïve 日本語 title')
    await reprise.json('sessions', 'pin', sessions.codex)
    await expect.poll(() => filesHolding(reprise.paths.kept, 'noted pelican')).not.toEqual([])
    // A screen is saved a moment after it changes.
    await expect.poll(() => savedScreenOf(reprise, shell)).toContain('日本語 saved')
    const partingWords = `claude --resume ${asleepSession}`
    await expect.poll(() => savedScreenOf(reprise, asleep)).toContain(partingWords)

    const before = await describeState(reprise)
    expect(before).toMatchObject({
      layout: { workspaces: [{ tabs: [{}, { zoomed: true }, {}] }, { name: 'The site' }] },
      closedPanes: [{ id: closed }],
      appearance: { fontSize: 15, theme: 'dark' },
      hermesHooks: 'installed',
      pinned: [{ id: sessions.codex, title: 'Naïve 日本語 title' }],
    })
    const settings = readFileSync(reprise.paths.settingsFile, 'utf8')
    if (ending === 'a planned stop') await reprise.json('host', 'stop')
    await reprise.powerOff()
    // As Claude Code's own clean-up would, so that only the release's kept copy has these turns.
    rmSync(transcriptOf(machine.home, sessions.claude))

    reprise.command = current.command
    expect((await reprise.json('host', 'start')).notices).toEqual([])
    await expectServedBy(reprise, current)
    expect((await reprise.json('report')).cause).toBe(
      ending === 'a power cut' ? 'reboot' : 'planned',
    )
    expect((await reprise.untilRestore('claude', 'confirmed')).restore.warnings).toEqual([
      expect.stringContaining('is put back'),
    ])
    expect(await describeState(reprise)).toMatchObject(before)
    await expectResumed(reprise, machine, sessions, 'first')

    // The second start reads what the first has written.
    expect((await reprise.json('host', 'restart')).notices).toEqual([])
    expect(await describeState(reprise)).toMatchObject(before)
    expect(readFileSync(reprise.paths.settingsFile, 'utf8')).toBe(settings)
    await expectResumed(reprise, machine, sessions, 'second', ['first'])
    expect(await reprise.read(shell)).toContain('café 日本語 saved')
    await reprise.enter(shell, 'clear; echo "in $PWD"')
    await reprise.untilText(shell, `in ${docs}`)

    expect(await reprise.pane(asleep)).toMatchObject({
      status: 'asleep',
      restore: { state: 'pending' },
    })
    expect(await reprise.read(asleep)).toContain(partingWords)
    await reprise.json('pane', 'retry', asleep)
    await reprise.json('pane', 'reopen')
    for (const [pane, sessionId, word] of [
      [asleep, asleepSession, 'heron'],
      [closed, closedSession, 'otter'],
    ]) {
      expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId, cwd: site })
      expect(wordsIn(await reprise.recall(pane))).toEqual([word])
    }
  })
}

test("the last release's command drives this build's host @long", async ({
  builds: { released, current },
  machine,
  reprise,
}) => {
  const startHost = async () => {
    reprise.command = current.command
    await reprise.start()
    reprise.command = released.command
    await expectServedBy(reprise, current)
  }
  const focused = async () => focusedPaneId(await reprise.state())
  await startHost()
  expect((await reprise.cli('--version')).stdout.trim()).toBe(released.version)
  await reprise.json('hooks', 'install', 'hermes')
  const sessions = await startAgents(reprise)

  const shell = await reprise.json('pane', 'new', '--name', 'shell', '--right', 'codex')
  expect(await focused()).toBe(shell.id)
  await reprise.json('pane', 'send', 'shell', 'echo sum-$((6*7))', '--enter')
  await reprise.json('pane', 'wait', 'shell', '--text', 'sum-42')
  expect(await reprise.json('pane', 'read', 'shell')).toContain('sum-42')
  const panes = await reprise.json('pane', 'list')
  expect(panes).toMatchObject([
    ...CORE_AGENTS.map((agent) => ({ agent, sessionId: sessions[agent], status: 'idle' })),
    { id: shell.id, host: 'local', cwd: machine.project, agent: null, status: 'shell' },
  ])
  expect(await reprise.json('check')).toMatchObject({
    ready: true,
    panes: Array(4).fill({ ready: true }),
  })
  expect(await reprise.cli('pane', 'read', 'nobody')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nobody'),
  })

  await test.step('resuming a session that is open focuses its pane', async () => {
    const claude = panes.find(({ agent }) => agent === 'claude')
    expect((await reprise.json('sessions', 'resume', sessions.claude)).id).toBe(claude.id)
    expect(await focused()).toBe(claude.id)
  })

  await test.step('attach shows a pane and passes keys', async () => {
    const attach = ['env', `REPRISE_HOME=${reprise.paths.home}`, ...released.command, 'attach']
    await reprise.json('pane', 'new', '--name', 'viewer', '--', ...attach, 'shell')
    await reprise.json('pane', 'wait', 'viewer', '--text', 'sum-42')
    await reprise.json('pane', 'send', 'viewer', 'echo typed-$((6*7))', '--enter')
    await reprise.json('pane', 'wait', 'shell', '--text', 'typed-42')
    await reprise.json('pane', 'close', 'viewer')
  })

  await test.step('History, a closed pane and a sleeping one', async () => {
    await reprise.json('sessions', 'rename', sessions.claude, 'Beaks')
    expect(JSON.stringify(await reprise.json('sessions', 'show', 'Beaks'))).toContain(
      'noted pelican',
    )
    expect(await reprise.json('pane', 'history', 'claude')).toMatchObject([
      { sessionId: sessions.claude },
    ])
    await reprise.json('pane', 'close', 'claude')
    expect(await reprise.json('ask', '--resume', 'Beaks', 'recall asked')).toMatchObject({
      sessionId: sessions.claude,
      text: 'recalled asked',
    })
    expect(wordsIn(machine.model.conversationFor('recall asked'))).toEqual(['pelican'])
    await reprise.json('pane', 'reopen')
    await reprise.json('pane', 'wait', 'claude', '--restore', 'confirmed')
    expect(await reprise.json('pane', 'sleep', 'codex')).toMatchObject({ status: 'asleep' })
    await reprise.json('pane', 'retry', 'codex')
    await reprise.json('pane', 'wait', 'codex', '--restore', 'confirmed')
  })

  const { pid } = await reprise.json('host', 'status')
  await reprise.json('host', 'stop')
  await expect.poll(() => isAlive(pid)).toBe(false)
  await startHost()
  await expectResumed(reprise, machine, sessions, 'stopped')
  expect(await reprise.json('report')).toMatchObject({ cause: 'planned' })

  const task = await reprise.json('task', 'remember heron', '--agent', 'claude', '--branch', 'wade')
  expect(task).toMatchObject({ agent: 'claude', cwd: expect.stringContaining('wade') })
  await reprise.json('pane', 'wait', task.id, '--text', 'noted heron')
})

test("the last release's command shows a pane whose settings file has gone, and resumes it anyway @long", async ({
  builds,
  machine,
  reprise,
}) => {
  const file = join(machine.project, 'limits.json')
  writeFile(file, '{}')
  await reprise.start()
  const pane = await reprise.open(['claude', '--settings', file])
  await reprise.remember(pane, 'pelican')
  rmSync(file)
  await reprise.reboot()
  await reprise.untilRestore(pane, 'blocked', 'path-missing')
  reprise.command = builds.released.command
  expect((await reprise.cli('report')).stdout).toMatch(
    /path-missing.*does not exist.*resume-anyway/s,
  )
  await reprise.json('pane', 'retry', pane, '--force')
  await reprise.untilRestore(pane, 'confirmed')
})
