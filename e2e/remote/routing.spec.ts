// What crosses between this host and a remote's: ids, focus and answers.
import { join } from 'node:path'
import { focusedPaneId } from '../../src/shared/protocol/state'
import { textOf } from '../support/files'
import { buildOtherHost } from '../support/other-build'
import { isAlive } from '../support/processes'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'

test('a remote pane made with the id job1 is shown, and is still there after a reboot', async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  await reprise.open(undefined, { id: 'job1', host: 'box', cwd: remote.machine.project })
  await reprise.enter('job1', 'echo job-$((6*7))')
  await reprise.untilText('job1', 'job-42')
  const { pid } = await reprise.pane('job1')
  await reprise.reboot()
  await reprise.until('job1', { host: 'box', offline: false, pid })
  expect(focusedPaneId(await reprise.state())).toBe('job1')
})

test("a remote pane takes the focus of the client that asked for it, and nobody's otherwise @long", async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const focused = async () => focusedPaneId(await reprise.state())
  await reprise.start()
  await box.add()
  const here = await reprise.open()
  const { id: announced } = await box.there('pane new')
  await expect.poll(async () => (await reprise.state()).panes).toHaveProperty(announced)
  await reprise.json('pane', 'new', '--host', 'box', '--no-focus')
  expect(await focused()).toBe(here)

  const asked = await box.open()
  expect(await focused()).toBe(asked)
  await reprise.json('pane', 'close', asked)
  await reprise.call('pane.focus', { pane: here })
  await reprise.json('pane', 'reopen')
  expect(await focused()).toBe(asked)

  // The remote loses its state, and is handed the records back.
  await reprise.call('pane.focus', { pane: here })
  await remote.powerOff()
  await box.until({ state: 'offline' })
  await box.wipeState()
  await remote.powerOn()
  await box.until({ state: 'connected' })
  await expect.poll(() => box.there('pane list')).toHaveLength(3)
  expect(await focused()).toBe(here)
})

test("a remote's malformed answer is refused by name, and the link stays up", async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const pane = await box.open()
  const { settingsFile, pid } = await box.there('host status')
  await reprise.json('host', 'stop', '--host', 'box')
  // A host answers a stop before it exits.
  await expect.poll(() => isAlive(pid)).toBe(false)
  const callLog = join(remote.machine.home, 'calls')
  const garbling = await buildOtherHost(join(remote.machine.home, 'garbling'), {
    version: '9.0.0',
    callLog,
    faults: {
      'src/main/server/router.ts': [
        /const machine = this\.machine\(host\)/,
        'const machine = { call: async () => ({ junk: true }) }',
      ],
    },
  })
  const started = await remote.run(
    `REPRISE_HOME='${join(settingsFile, '..')}' node '${garbling}' host start`,
  )
  expect(started.status, started.stderr).toBe(0)
  await reprise.json('remote', 'reconnect', 'box')

  const session = { agent: 'claude', store: '/', id: 'an-id' }
  const upload = { uploadId: 'u', name: 'a', size: 0, offset: 0, base64: '' }
  const params = { host: 'box', pane, id: 'p_new', cwd: '/', paths: [], session }
  for (const method of [
    ...['pane.read', 'pane.history', 'pane.sleep', 'pane.create', 'pane.fork', 'file.upload'],
    ...['file.locate', 'agents.list', 'hooks.status', 'hooks.install', 'hooks.remove'],
    ...['folder.list', 'host.setUp', 'git.changes', 'history.list', 'history.read', 'adopt.list'],
  ]) {
    const more = method === 'file.upload' ? upload : { agent: 'claude' }
    await expect(reprise.call(method, { ...params, ...more })).rejects.toThrow(
      `box answered "${method}" in a form that this Reprise cannot read`,
    )
  }
  // A window on the remote itself has not asked for the pane.
  expect(textOf(callLog)).toMatch(/^\["pane.create",.*"focus":false/m)
  expect(await reprise.call('pane.seen', { pane })).toBeUndefined()
  expect(await box.info()).toMatchObject({ state: 'connected' })
})
