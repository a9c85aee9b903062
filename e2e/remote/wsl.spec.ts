// A WSL distribution as a host. wsl.exe is a stand-in; the host and the agent behind it are real.
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { textOf, writeScript } from '../support/files'
import { processTable } from '../support/processes'
import { expect } from '../support/reprise'
import { test } from '../support/wsl'

const ADD = ['remote', 'add', 'ubuntu', 'wsl://Ubuntu-24.04']

test('a conversation in WSL returns after a shutdown, an idle stop and an update @long', async ({
  reprise,
  wsl,
}) => {
  test.slow()
  await reprise.start()
  expect(await reprise.json(...ADD)).toMatchObject({ state: 'connected', missingCapabilities: [] })
  const cwd = wsl.machine.project
  const pane = await reprise.open(undefined, { host: 'ubuntu', cwd, agent: 'claude' })
  const sessionId = await reprise.remember(pane, 'marmot')
  const expectResumedAfter = async (event) => {
    const { pid } = await reprise.pane(pane)
    await event()
    await expect.poll(async () => [pid, null].includes((await reprise.pane(pane)).pid)).toBe(false)
    expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId, cwd })
    expect(await reprise.recall(pane, wsl.machine.model)).toContain('remember marmot')
  }

  await expectResumedAfter(wsl.shutDown)
  await expectResumedAfter(async () => {
    await reprise.json('host', 'stop')
    await wsl.shutDown()
    await reprise.start()
  })
  await expectResumedAfter(() => reprise.json('remote', 'update', 'ubuntu'))
  await reprise.json('remote', 'remove', 'ubuntu')
  expect(await reprise.state()).toMatchObject({ remotes: [], panes: {} })
})

test('distributions are listed, and a bad name is refused with its cause', async ({
  reprise,
  wsl,
}) => {
  await reprise.start()
  for (const knowsUtf8 of [true, false]) {
    wsl.register({ names: ['Debian', 'kali-linux'], knowsUtf8 })
    expect(await reprise.json('remote', 'candidates')).toMatchObject([
      { destination: 'wsl://Debian' },
      { destination: 'wsl://kali-linux' },
    ])
    expect(await reprise.cli(...ADD)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('There is no distribution with the supplied name.\nError'),
    })
  }
  const add = (destination, sshArgs = []) =>
    reprise.call('remote.add', { name: 'bad', destination, sshArgs })
  for (const name of ['', '--shutdown', 'a b', 'a"b', '-u@Debian', 'Debian/home'])
    await expect(add(`wsl://${name}`)).rejects.toThrow('is not a WSL destination')
  await expect(add('wsl://Debian', ['-v'])).rejects.toThrow('no ssh options')
  expect((await reprise.state()).remotes).toEqual([])
  await add('wsl://nobody@Debian')
  await expect
    .poll(async () => (await reprise.state()).remotes)
    .toMatchObject([{ state: 'stopped', message: expect.stringContaining('User not found.') }])
})

test("Windows' agents are hidden in WSL, while its editor and localhost serve @long", async ({
  reprise,
  wsl,
}) => {
  const { machine, drive } = wsl
  const opened = join(machine.root, 'opened')
  writeScript(join(drive, 'npm/claude'), 'exit 1')
  writeScript(join(drive, 'VS Code/bin/code'), `echo "$@" >'${opened}'`)
  machine.env.PATH += `:${drive}/npm:${drive}/VS Code/bin`
  wsl.register({})
  await reprise.start()
  expect((await reprise.cli(...ADD)).stderr).toContain('WSL may shut this distribution down')

  const [{ pid }] = await reprise.json('remote', 'list')
  expect(await processTable.variable(pid, 'PATH')).toBe(
    machine.env.PATH.replace(`:${drive}/npm`, ''),
  )

  const pane = await reprise.open(undefined, { host: 'ubuntu', cwd: machine.project })
  expect(await reprise.call('file.open', { pane, path: 'README.md', line: 3 })).toBeNull()
  await expect.poll(() => textOf(opened)).toBe(`--goto ${machine.project}/README.md:3:1\n`)

  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  const forward = () => reprise.call('remote.forward', { host: 'ubuntu', port })
  expect(await forward()).toEqual({ remotePort: port, localPort: port })
  await reprise.call('remote.unforward', { host: 'ubuntu', port })
  await once(server.close(), 'close')
  await expect(forward()).rejects.toThrow('Nothing answers')
})
