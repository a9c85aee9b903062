// Panes in which no process can be started, with the stand-in and real shells.
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from '../support/files'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

test('a pane whose shell died at its start can still be started after Dismiss', async ({
  reprise,
}) => {
  const rc = writeFile(join(reprise.machine.home, '.bashrc'), 'exit 3\n')
  await reprise.start()
  const pane = await reprise.open()
  expect((await reprise.untilRestore(pane, 'blocked', 'exited')).restore.message).toContain(
    'status 3',
  )
  await reprise.call('pane.dismiss', { pane })
  expect(await reprise.pane(pane)).toMatchObject({ pid: null, restore: { actions: ['retry'] } })

  rmSync(rc)
  await reprise.call('pane.retry', { pane })
  await reprise.enter(pane, 'echo $((6 * 7))')
  await reprise.untilText(pane, '42')
  expect((await reprise.pane(pane)).restore).toMatchObject({ message: null, actions: [] })
})

test('Start fresh that cannot open a terminal is an error, and the conversation stays', async ({
  reprise,
}) => {
  useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const sessionId = await reprise.remember(pane, 'walrus')
  await reprise.call('pane.sleep', { pane })
  const { pid } = await reprise.call('host.info', {})
  const usual = /Max open files\s+(\d+)/.exec(readFileSync(`/proc/${pid}/limits`, 'utf8'))?.[1]
  const limit = (count: unknown) =>
    execFileSync('prlimit', ['--pid', `${pid}`, `--nofile=${count}:`])

  limit(3)
  await expect(reprise.call('pane.startFresh', { pane })).rejects.toThrow()
  limit(usual)
  expect(await reprise.pane(pane)).toMatchObject({ sessionId, agent: 'claude' })
  await reprise.reboot()
  await reprise.call('pane.retry', { pane })
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId })
})
