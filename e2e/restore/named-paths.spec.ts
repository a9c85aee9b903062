// A launch whose flags name a file, with the real Claude Code.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from '../support/files'
import { expect, test } from '../support/reprise'

test('a settings file that has gone is foreseen, and a failed resume is not called safe', async ({
  machine,
  reprise,
}) => {
  const file = join(machine.project, 'limits.json')
  writeFile(file, '{}')
  await reprise.start()
  const pane = await reprise.open(['claude', '--settings', 'limits.json'])
  await reprise.remember(pane, 'walrus')
  const verdict = async (): Promise<unknown> => {
    const { status, stdout } = await reprise.cli('check', '--json')
    return { status, ...JSON.parse(stdout).panes[0] }
  }

  rmSync(file)
  const message = expect.stringContaining(`--settings, and ${file} does not exist`)
  expect(await verdict()).toMatchObject({ status: 1, reason: 'path-missing', message })
  await reprise.reboot()
  const { restore } = await reprise.untilRestore(pane, 'blocked', 'path-missing')
  expect(restore).toMatchObject({ message, actions: expect.arrayContaining(['resume-anyway']) })

  await test.step('a folder in its place is past foreseeing', async () => {
    writeFile(join(file, 'inside'), '')
    await reprise.cli('pane', 'retry', pane)
    await reprise.until(pane, { restore: { reason: 'exited' }, readiness: { ready: false } })
    expect(await verdict()).toMatchObject({ status: 1, reason: 'exited' })
    rmSync(file, { recursive: true })
  })

  await reprise.json('pane', 'retry', pane, '--force')
  expect((await reprise.untilRestore(pane, 'confirmed')).restore.warnings).toEqual([
    expect.stringContaining('--settings is left out'),
  ])
  expect(await reprise.recall(pane)).toContain('remember walrus')
})
