// Moves between machines that have different users and paths.
import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS, longUnlessClaude } from '../support/agent-driver'
import { textOf } from '../support/files'
import {
  addHost,
  expectWorkIn,
  leaveWorkUnfinished,
  move,
  thereAndBack,
  turnOn,
} from '../support/moves'
import { expect, test } from '../support/remote'
import { git, openUnasking, willRun } from '../support/repositories'

for (const agent of CORE_AGENTS) {
  test(`${agent} moves there and back with every turn and its files @privileged${longUnlessClaude(agent)}`, async ({
    reprise,
    remote,
  }) => {
    test.slow()
    const pane = await openUnasking(reprise, agent)
    await thereAndBack(reprise, await addHost(reprise, remote, [agent]), pane)
    await remote.powerOff()
    await remote.powerOn()
    await reprise.reboot()
    await reprise.until(pane, { offline: false, host: 'box' })
    expect(await turnOn(reprise, remote.machine, pane, 'newt')).toMatch(
      /walrus.*heron.*otter.*lynx/s,
    )
  })
}

test('a move waits for the turn, and the pane keeps its place, name, screen and queue @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await addHost(reprise, remote, ['claude'])
  await reprise.json('pane', 'rename', pane, 'Fix login')
  const beside = await reprise.open(undefined, { split: { pane, direction: 'row' } })
  await turnOn(reprise, machine, pane, 'walrus')
  const go = join(machine.root, 'go')
  willRun(
    machine,
    'claude',
    'remember heron',
    `until [ -e '${go}' ]; do sleep 0.1; done; echo late >late.txt`,
  )
  await reprise.json('pane', 'prompt', pane, 'remember heron')
  await reprise.untilStatus(pane, 'working')
  const answered = reprise.cli('pane', 'prompt', pane, 'remember otter', '--wait')
  await reprise.until(pane, { queue: { prompts: [{ text: 'remember otter' }] } })
  const { layout } = await reprise.state()

  const moving = move(reprise, pane, 'box')
  await expect
    .poll(async () => (await reprise.state()).moves?.[0]?.label)
    .toBe('Waiting for the turn to end')
  writeFileSync(go, '')
  const moved = await moving
  expect(moved.name).toBe('Fix login')
  expect(textOf(join(moved.cwd, 'late.txt'))).toBe('late\n')
  expect(await answered).toMatchObject({ status: 0, stdout: 'noted otter\n' })
  expect(remote.machine.model.conversationFor('remember otter')).toMatch(
    /noted walrus.*noted heron/s,
  )
  expect(machine.model.requestFor('remember otter')).toBeUndefined()
  expect((await reprise.state()).layout.workspaces).toEqual(layout.workspaces)

  await reprise.reboot()
  await reprise.until(pane, { offline: false, host: 'box' })
  expect((await reprise.state()).layout.workspaces).toEqual(layout.workspaces)
  expect((await reprise.pane(beside)).host).toBe('local')
  const [left] = await reprise.json('sessions', 'list', '--host', 'local')
  expect(left).toMatchObject({ id: moved.sessionId, movedTo: 'box' })
  const resumeHere = async () =>
    (await reprise.cli('sessions', 'resume', left.id, '--host', 'local')).stderr
  expect(await resumeHere()).toContain('is open in the pane "Fix login"')
  await reprise.json('pane', 'close', pane)
  expect(await resumeHere()).toContain('is on box now')
})

test('a pane goes from remote to remote, into the clone that is there @long', async ({
  reprise,
  makeRemote,
  machine,
}) => {
  test.slow()
  const pane = await openUnasking(reprise, 'claude')
  const [first, second] = [await makeRemote(), await makeRemote()]
  await addHost(reprise, first, ['claude'], 'first')
  await addHost(reprise, second, ['claude'], 'second')
  await second.run(`git clone -q '${machine.project}' project && echo mine >project/README.md`)
  leaveWorkUnfinished(machine)
  await turnOn(reprise, machine, pane, 'walrus')
  await move(reprise, pane, 'first')
  await turnOn(reprise, first.machine, pane, 'heron')
  const { cwd, warnings } = await move(reprise, pane, 'second')
  const clone = second.machine.project
  expect(git(second.machine, clone, 'worktree', 'list')).toContain(cwd)
  expect(textOf(join(clone, 'README.md'))).toBe('mine\n')
  expectWorkIn(second.machine, cwd)
  expect(warnings.join(' ')).toContain('You have not approved those flags')
  expect(await turnOn(reprise, second.machine, pane, 'otter')).toMatch(/noted walrus.*noted heron/s)
})

test('a folder that is no repository moves the conversation alone @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const cwd = machine.folder('notes')
  await reprise.start()
  await addHost(reprise, remote, ['claude'])
  const pane = await reprise.open(undefined, { agent: 'claude', cwd })
  await turnOn(reprise, machine, pane, 'walrus')
  const { warnings } = await move(reprise, pane, 'box', '--cwd', remote.machine.project)
  expect(warnings.join(' ')).toContain('is not a Git repository')
  expect(await turnOn(reprise, remote.machine, pane, 'heron')).toMatch(
    /noted walrus.*No file came along/s,
  )
})

test('what would be missing is said before anything is stopped @long', async ({
  reprise,
  remote,
}) => {
  const pane = await openUnasking(reprise, 'hermes')
  await addHost(reprise, remote, [])
  const { pid } = await reprise.pane(pane)
  const refusal = async (...flags: string[]) => {
    const { status, stderr } = await reprise.cli('pane', 'move', pane, '--to', 'box', ...flags)
    expect(status).toBe(1)
    return stderr
  }
  expect(await refusal()).toContain('reprise hooks install hermes')
  await remote.run('git init -q other && git -C other commit -q --allow-empty -m Other')
  expect(await refusal('--cwd', '~/other')).toContain('is another repository')
  await remote.run('touch file')
  expect(await refusal('--cwd', '~/file/clone')).toContain('is not a folder that you may write in')
  expect(await reprise.pane(pane)).toMatchObject({ pid, host: 'local', status: 'idle' })
  expect((await reprise.cli('pane', 'move', await reprise.open(), '--to', 'box')).stderr).toMatch(
    /Only a pane with an agent/,
  )
})

test('a fork with no turn is warned of, and closing a pane calls its move off @long', async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await addHost(reprise, remote, ['claude'])
  await turnOn(reprise, machine, pane, 'walrus')
  const fork = await reprise.json('pane', 'fork', pane)
  await reprise.untilReady(fork.id)
  const { warnings } = await move(reprise, fork.id, 'box', '--plan')
  expect(warnings.join(' ')).toContain('send it a prompt first')

  willRun(machine, 'claude', 'remember heron', 'sleep 600')
  await reprise.json('pane', 'prompt', pane, 'remember heron')
  await reprise.untilStatus(pane, 'working')
  const moving = reprise.cli('pane', 'move', pane, '--to', 'box')
  await expect.poll(async () => (await reprise.state()).moves?.[0]?.label).toMatch(/^Waiting/)
  await reprise.json('pane', 'close', pane)
  expect((await moving).stderr).toContain('The pane was closed, which called the move off')
})

test('a full disk there, a cut link and Cancel each leave the pane here, whole @privileged @long', async ({
  reprise,
  makeRemote,
  machine,
}) => {
  test.slow()
  const remote = await makeRemote({ homeBytes: 80 * 2 ** 20 })
  const pane = await openUnasking(reprise, 'claude')
  const box = await addHost(reprise, remote, ['claude'])
  writeFileSync(join(machine.project, 'noise.bin'), randomBytes(4 * 2 ** 20))
  await turnOn(reprise, machine, pane, 'walrus')
  const attempt = () => reprise.cli('pane', 'move', pane, '--to', 'box')
  const reconnect = async () => {
    await reprise.call('remote.disconnect', { host: 'box' })
    await reprise.call('remote.reconnect', { host: 'box' })
    await box.until({ state: 'connected' })
  }
  const untilSending = () =>
    expect.poll(async () => (await reprise.state()).moves?.[0]?.fraction ?? 0).toBeGreaterThan(0)

  await remote.run('cat /dev/zero >.local/filler; truncate -s -1M .local/filler')
  expect((await attempt()).stderr).toMatch(/0 MiB free.*stays on this machine/is)
  await remote.run('rm .local/filler')
  await reconnect()

  remote.link.holdUploadsAfter(2 ** 20)
  const cut = attempt()
  await untilSending()
  await remote.link.cut()
  expect((await cut).stderr).toContain('stays on this machine')
  await remote.link.restore()
  await reconnect()

  remote.link.holdUploadsAfter(2 ** 20)
  const cancelled = attempt()
  await untilSending()
  await reprise.call('pane.cancelMove', { pane })
  await remote.link.restore()
  expect((await cancelled).stderr).toMatch(/cancelled.*stays on this machine/s)
  expect(await turnOn(reprise, machine, pane, 'heron')).toContain('noted walrus')
  expect(await box.there('pane list')).toEqual([])
  await move(reprise, pane, 'box')
  expect(await turnOn(reprise, remote.machine, pane, 'otter')).toMatch(/noted walrus.*noted heron/s)
})
