// Remote terminals and the layout, over a link that comes and goes.
import { execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { allTabs, panesOfTabs } from '../../src/main/server/layout/layout'
import { MAX_UPLOAD_BYTES } from '../../src/shared/protocol/uploads'
import { isAlive } from '../support/processes'
import { BOTH_REMOTES, expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { view } from '../support/viewer'

test('a link that freezes, thaws and freezes again recovers unaided, with unbroken output and no late keys @long', async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const counter = await box.open([
    'sh',
    '-c',
    'n=0; while :; do echo "count $((n+=1))"; sleep 0.1; done',
  ])
  const shell = await box.open()
  const { pid } = await reprise.pane(counter)
  const [counting, typing] = [await view(reprise, counter), await view(reprise, shell)]
  const counts = () =>
    [...counting.text().matchAll(/^count (\d+)$/gm)].map(([, count]) => Number(count))
  await expect.poll(() => counts().length).toBeGreaterThan(2)
  await expect.poll(typing.text).toContain(remote.uid === 0 ? '#' : '$')

  // These keys leave before the stall is noticed, and sit in the link until it thaws.
  await remote.link.freeze()
  typing.type('echo buffered\r')
  await reprise.until(counter, { offline: true })
  expect((await box.info()).state).toBe('stalled')
  typing.type('echo stalled\r')
  const frozenAt = counts().length
  const countThere = async () => (await box.there(`pane read ${counter}`)).match(/^count/gm).length
  await expect.poll(countThere).toBeGreaterThan(frozenAt + 60)
  await remote.link.restore()
  await box.until({ state: 'connected' })

  await remote.link.cut()
  await box.until({ state: 'offline' })
  typing.type('echo offline\r')
  await remote.link.freeze()
  await box.until({ state: 'connecting' })
  await box.until({ state: 'offline', retryAt: expect.any(Number) })
  await remote.link.restore()
  await reprise.until(counter, { offline: false, pid })

  const least = await countThere()
  await expect.poll(() => counts().length).toBeGreaterThan(least)
  expect(counts().every((count, index) => count === index + 1)).toBe(true)
  expect(typing.terminal.modes.bracketedPasteMode).toBe(true)
  typing.type('echo back-$((6*7))\r')
  await expect.poll(typing.text).toContain('back-42')
  expect(await reprise.read(shell)).not.toMatch(/buffered|stalled|offline/)
})

test('after a reconnect, three pasted lines reach a shell and an agent as one block', async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const [shell, agent] = [await box.open(), await box.open(['claude'])]
  await reprise.untilReady(agent)
  await reprise.reboot()
  await box.until({ state: 'connected' })
  const [inShell, inAgent] = [await view(reprise, shell), await view(reprise, agent)]
  for (const { terminal, type } of [inShell, inAgent]) {
    // What makes a window bracket its pastes.
    await expect.poll(() => terminal.modes.bracketedPasteMode).toBe(true)
    type('\x1b[200~echo one-$((1+0))\recho two\recho remember three\x1b[201~')
  }
  for (const pane of [shell, agent]) await reprise.untilText(pane, 'remember three')
  expect(await reprise.read(shell)).not.toContain('one-1')
  expect(remote.machine.model.requestFor('echo')).toBeUndefined()
  for (const { type } of [inShell, inAgent]) type('\r')
  await reprise.untilText(shell, 'one-1\ntwo\nremember three')
  await reprise.untilText(agent, 'noted three')
  expect(remote.machine.model.requestFor('echo')?.prompt).toContain('echo one-$((1+0))\necho two\n')
})

test('a close made offline is delivered later, a pane made there is adopted, and a slow host delays no other @long', async ({
  reprise,
  remote,
  makeRemote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const other = new RemoteDriver(reprise, await makeRemote(), 'other')
  await reprise.start()
  await Promise.all([box.add(), other.add()])
  const kept = await box.open()
  const closed = (await reprise.json('pane', 'new', '--right', kept)).id
  const elsewhere = await other.open()
  const { pid } = await reprise.pane(closed)
  const [tab] = allTabs((await reprise.state()).layout)
  expect(panesOfTabs([tab])).toEqual([kept, closed])

  await remote.link.cut()
  await box.until({ state: 'offline' })
  await reprise.json('pane', 'close', closed)
  const made = await box.there(`pane new --cwd '${remote.machine.project}'`)
  await remote.link.freeze()
  await reprise.reboot()
  await other.until({ state: 'connected' })
  await reprise.enter(elsewhere, 'echo quick-$((6*7))')
  await reprise.untilText(elsewhere, 'quick-42')
  expect(await box.info()).toMatchObject({ state: 'connecting', missingCapabilities: [] })
  expect(await isAlive(pid)).toBe(true)

  await remote.link.restore()
  await expect.poll(() => isAlive(pid)).toBe(false)
  expect((await reprise.json('pane', 'list', '--host', 'box')).map(({ id }) => id)).toEqual([
    kept,
    made.id,
  ])
  const workspaces = (await reprise.state()).layout.workspaces
  expect(workspaces.map(({ host, tabs }) => [host, panesOfTabs(tabs)])).toEqual([
    ['box', [kept, made.id]],
    ['other', [elsewhere]],
  ])
  await reprise.json('pane', 'reopen')
  expect(allTabs((await reprise.state()).layout)[0].root).toEqual(tab.root)
  await reprise.until(closed, { host: 'box', pid: expect.any(Number) })

  await reprise.json('remote', 'remove', 'box')
  await reprise.reboot()
  expect((await reprise.json('pane', 'list')).map(({ id }) => id)).toEqual([elsewhere])
  expect(await box.there('pane list')).toHaveLength(3)
})

test('a forwarded ssh-agent and a forwarded port work again after the link returns, which a wake hastens @long', async ({
  machine,
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const socket = join(machine.root, 'agent.sock')
  const key = join(machine.root, 'throwaway')
  reprise.env.SSH_AUTH_SOCK = socket
  // Only root can read ssh-agent's variables, so the clean-up finds it as the child of this shell.
  spawn('sh', ['-c', 'ssh-agent -D -a "$0" & wait', socket], { env: machine.env, stdio: 'ignore' })
  await expect.poll(() => existsSync(socket)).toBe(true)
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'throwaway-key', '-f', key], {
    env: machine.env,
  })
  execFileSync('ssh-add', ['-q', key], { env: reprise.env })
  await reprise.start()
  await box.add('-A')
  const shell = await box.open()
  const serve =
    "const s=require('http').createServer((_,r)=>r.end('served')).listen(0,'127.0.0.1',()=>console.log('port',s.address().port))"
  const server = await box.open(['node', '-e', serve])
  await reprise.untilText(server, /port \d+/)
  const { localPort } = await reprise.json(
    'remote',
    'forward',
    'box',
    (await reprise.read(server)).match(/port (\d+)/)?.[1] as string,
  )
  const fetched = () =>
    fetch(`http://127.0.0.1:${localPort}`).then((response) => response.text(), String)
  expect(await fetched()).toBe('served')

  await remote.link.cut()
  await expect
    .poll(async () => ((await box.info()).retryAt ?? 0) - Date.now())
    .toBeGreaterThan(2500)
  await remote.link.restore()
  await reprise.call('remote.wake', {})
  expect((await box.info()).state).toMatch(/^connect/)
  await box.until({ state: 'connected', roundTripMs: expect.any(Number) })
  await reprise.enter(shell, 'ssh-add -l')
  await reprise.untilText(shell, 'throwaway-key')
  await expect.poll(fetched).toBe('served')
})

for (const where of BOTH_REMOTES) {
  test(`the command drives a remote, and names what is wrong${where} @long`, async ({
    reprise,
    remote,
  }) => {
    const box = new RemoteDriver(reprise, remote)
    await reprise.start()
    const failure = async (...args: string[]) => {
      const { status, stderr } = await reprise.cli(...args)
      expect(status).toBe(1)
      return stderr
    }
    expect(await failure('remote', 'add', 'bad', '--', '-oProxyCommand=false')).toContain(
      '-oProxyCommand',
    )
    await remote.link.cut()
    expect(
      await failure('remote', 'add', 'box', remote.destination, '--', ...remote.sshArgs),
    ).toContain('out of reach')
    expect(await reprise.json('remote', 'list')).toEqual([])
    await remote.link.restore()

    await box.add()
    expect(await reprise.json('host', 'status', '--host', 'box')).toMatchObject({
      running: true,
      capabilities: expect.arrayContaining(['agent-session.hermes-resume.v1']),
    })
    const pane = await reprise.json(
      'pane',
      'new',
      '--host',
      'box',
      '--cwd',
      'project',
      '--name',
      'there',
    )
    expect(pane).toMatchObject({ host: 'box', cwd: remote.machine.project, status: 'shell' })
    await reprise.json('pane', 'send', 'there', 'echo "uid $(id -u) in $HOME"', '--enter')
    await reprise.json(
      'pane',
      'wait',
      'there',
      '--text',
      `uid ${remote.uid} in ${remote.machine.home}`,
    )
    expect(await failure('pane', 'new', '--host', 'box', '--cwd', '/no/such/place')).toContain(
      'does not exist',
    )
    expect((await reprise.call('folder.list', { host: 'box' })).folders).toContain('project')

    const bytes = randomBytes(1000)
    const piece = { pane: 'there', uploadId: 'one', name: '../a\nb.png', size: 1000 }
    await reprise.call('file.upload', {
      ...piece,
      offset: 0,
      base64: bytes.subarray(0, 600).toString('base64'),
    })
    const { path } = await reprise.call('file.upload', {
      ...piece,
      offset: 600,
      base64: bytes.subarray(600).toString('base64'),
    })
    expect(path).toMatch(/\/uploads\/one\/\.\._a_b\.png$/)
    expect(readFileSync(path)).toEqual(bytes)
    await expect(
      reprise.call('file.upload', { ...piece, size: MAX_UPLOAD_BYTES + 1, offset: 0, base64: '' }),
    ).rejects.toThrow('limit')

    await reprise.json('host', 'stop', '--host', 'box')
    expect(await isAlive(pane.pid)).toBe(false)
    expect(await box.info()).toMatchObject({ state: 'stopped', retryAt: null })
    await reprise.json('host', 'start', '--host', 'box')
    await reprise.json('pane', 'wait', 'there', '--restore', 'fresh')
    expect(await reprise.json('report')).toMatchObject({ host: 'box', cause: 'planned' })
  })
}
