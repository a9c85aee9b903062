// No login manager runs here, so a script stands in for `systemd-inhibit` where it is to succeed.
import { chmodSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sendSignal } from '../../src/main/platform/posix/signals'
import { writeFile } from '../support/files'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

test('the machine is kept awake only while an agent works, and never by a host that has died', async ({
  machine,
  reprise,
}) => {
  const inhibit = join(dirname(useStandIn(reprise).program), 'systemd-inhibit')
  const record = join(machine.home, 'inhibited')
  writeFile(record, '')
  writeFile(inhibit, `#!/bin/sh\necho "$1" >${record}\nshift 3\n"$@"\n: >${record}\n`)
  chmodSync(inhibit, 0o755)
  const lock = () => readFileSync(record, 'utf8')
  const host = await reprise.start()
  const pane = await reprise.open(['claude'])
  const work = async () => {
    await reprise.prompt(pane, 'work')
    await reprise.untilStatus(pane, 'working')
  }
  const finish = async () => {
    await reprise.enter(pane, 'finish')
    await reprise.untilStatus(pane, 'idle')
  }
  await work()
  expect(lock()).toBe('')
  await reprise.call('settings.set', { path: ['stayAwake'], value: true })
  await expect.poll(lock).toBe('--what=sleep\n')
  await finish()
  await expect.poll(lock).toBe('')

  await work()
  await expect.poll(lock).toBe('--what=sleep\n')
  sendSignal(host, 'SIGKILL')
  await expect.poll(lock).toBe('')
})

test('a system that cannot be kept awake says so', async ({ machine, reprise }) => {
  useStandIn(reprise)
  reprise.env.DBUS_SYSTEM_BUS_ADDRESS = `unix:path=${join(machine.root, 'no-bus')}`
  reprise.writeSettings({ stayAwake: true })
  await reprise.start()
  await reprise.prompt(await reprise.open(['claude']), 'work')
  const notices = async () => (await reprise.state()).notices.map(({ message }) => message)
  await expect.poll(notices).toEqual([expect.stringMatching(/cannot keep .* systemd-inhibit: ./)])
})
