// Several clients of one host: their views and their roles.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { connectToHost } from '../../src/main/platform/socket'
import { HostClient } from '../../src/shared/protocol/client'
import { METHODS } from '../../src/shared/protocol/methods'
import { activeTab, focusedPaneId } from '../../src/shared/protocol/state'
import { buildOtherHost } from '../support/other-build'
import { expect, node22, type Reprise, runProgram, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

async function anotherClient({ paths }: Reprise) {
  const client = new HostClient(await connectToHost(paths))
  const focused = async () => focusedPaneId(await client.call('state.get', {}))
  return Object.assign(client, { focused })
}

const mainFocus = async (reprise: Reprise) => focusedPaneId(await reprise.state())

test('two viewers never move each other, and the main view is the one that comes back', async ({
  machine,
  reprise,
}) => {
  await reprise.start()
  const first = await reprise.open()
  const second = await reprise.open(undefined, { split: { pane: first, direction: 'row' } })
  const other = await anotherClient(reprise)
  await other.call('connection.ownView', {})
  await reprise.call('pane.zoom', { pane: first, zoomed: true })
  expect(await other.focused()).toBe(second)

  await other.call('pane.create', { id: 'p_own', split: { pane: first, direction: 'column' } })
  expect(await other.focused()).toBe('p_own')
  const { tabs } = await other.call('workspace.open', { cwd: machine.home })
  expect(await other.focused()).toBe(tabs[0].focusedPaneId)
  const zoomedOnFirst = { focusedPaneId: first, zoomed: true }
  expect(activeTab(await reprise.state())).toMatchObject(zoomedOnFirst)

  await reprise.reboot()
  expect(activeTab(await reprise.state())).toMatchObject(zoomedOnFirst)
})

test('the verbs that open a pane take the main view there, unless given --no-focus @long', async ({
  machine,
  reprise,
}) => {
  const { project: cwd, env } = machine
  execFileSync('git', ['commit', '--allow-empty', '-m', 'Start'], { cwd, env })
  await reprise.start()
  const agent = await reprise.open(['claude'])
  const session = await reprise.remember(agent, 'walrus')
  const { id: home } = await reprise.json('pane', 'new')
  expect(await mainFocus(reprise)).toBe(home)

  const quietly = async (...words: string[]) => {
    const { id } = await reprise.json(...words, '--no-focus')
    const state = await reprise.state()
    expect(state.panes).toHaveProperty(id)
    expect(focusedPaneId(state), words.join(' ')).toBe(home)
    return id
  }
  await reprise.json('pane', 'close', await quietly('pane', 'new', '--right', home))
  await quietly('pane', 'reopen')
  await quietly('pane', 'fork', agent)
  await quietly('task', 'remember otter', '--agent', 'claude')
  expect(await quietly('sessions', 'resume', session)).toBe(agent)

  await reprise.json('sessions', 'resume', session)
  expect(await mainFocus(reprise)).toBe(agent)
  const task = await reprise.json('task', 'remember heron', '--agent', 'claude')
  expect(await mainFocus(reprise)).toBe(task.id)
})

test('--no-focus opens nothing on a host that would ignore it', async ({ machine, reprise }) => {
  const old = await buildOtherHost(join(machine.root, 'old'), {
    version: '0.1.0',
    faults: { 'src/main/machine/host/version.ts': [/\.\.\.CLIENT_CAPABILITIES,/, ''] },
  })
  await runProgram([node22, old, 'host', 'start'], { env: reprise.env })
  expect(await reprise.cli('pane', 'new', '--no-focus')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('(Reprise 0.1.0) is too old for --no-focus'),
  })
  expect((await reprise.state()).panes).toEqual({})
})

test("a watcher sees a pane, and its keys and size never reach it; a replier's prompt does", async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const shell = await reprise.open(undefined, { size: { cols: 91, rows: 27 } })
  const agent = await reprise.open(['claude'])
  await reprise.untilReady(agent)
  const guest = await anotherClient(reprise)
  await guest.call('connection.lowerRole', { role: 'reply' })
  await guest.call('pane.send', { pane: agent, text: 'remember otter', enter: true })
  await reprise.untilText(agent, 'noted otter')
  await expect(guest.call('pane.send', { pane: shell, text: 'echo guest' })).rejects.toThrow(
    'role "reply"',
  )

  await guest.call('connection.lowerRole', { role: 'watch' })
  let seen = ''
  const terminal = guest.attach(
    shell,
    (message) => {
      if (message.type === 'size') return
      seen += Buffer.from(message.data)
      terminal.ack(message.data.length)
    },
    () => {},
  )
  terminal.fit({ cols: 20, rows: 5 })
  terminal.input(Buffer.from('echo guest\r'))
  await expect(guest.call('pane.send', { pane: agent, text: 'more' })).rejects.toThrow(
    'role "watch"',
  )
  await reprise.enter(shell, 'echo "size $(stty size)."')
  await expect.poll(() => seen).toContain('size 27 91.')
  expect(await reprise.read(shell)).not.toContain('guest')
  expect(standIn.ledger('input').map(({ detail }) => detail)).toEqual(['remember otter'])
})

test("a host's own answers pass their rows' schemas with nothing lost", async ({
  machine,
  reprise,
}) => {
  const { project: cwd, env } = machine
  execFileSync('git', ['commit', '--allow-empty', '-m', 'Start'], { cwd, env })
  execFileSync('touch', ['new-file'], { cwd, env })
  useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.remember(pane, 'walrus')
  await reprise.call('pane.close', { pane: await reprise.open() })
  await reprise.reboot()
  await reprise.untilRestore(pane, 'confirmed')
  const [session] = await reprise.json('sessions', 'list')

  const params = { pane, cwd, session, agent: 'hermes', paths: ['new-file'], query: 'walrus' }
  for (const method of [
    ...['state.get', 'pane.history', 'restore.check', 'hooks.status', 'host.setUp', 'folder.list'],
    ...['file.locate', 'git.changes', 'git.planTask', 'history.list', 'history.read'],
  ]) {
    const agent = method === 'history.list' ? 'claude' : params.agent
    const answer = await reprise.call(method, { ...params, agent })
    expect(METHODS[method].result.parse(answer), method).toEqual(answer)
  }
})
