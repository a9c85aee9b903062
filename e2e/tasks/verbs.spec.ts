// The `tasks` verbs, and what is left when a task or a folder has gone.
import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { textOf } from '../support/files'
import type { Machine } from '../support/machine'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { git, UNASKING, willRun } from '../support/repositories'
import type { Reprise } from '../support/reprise'

async function finishesATask(reprise: Reprise, machine: Machine, ...on: string[]) {
  const { project } = machine
  const tasks = (...args: string[]) => reprise.cli('tasks', ...args, ...on)
  const listed = () => reprise.json('tasks', 'list', ...on)
  git(machine, project, 'branch', 'release')
  willRun(machine, 'claude', 'remember walrus', 'echo ours >README.md')
  const start = [
    'task',
    'remember walrus',
    '--agent',
    'claude',
    '--branch',
    'fix',
    '--cwd',
    project,
    ...on,
  ]
  expect((await reprise.cli(...start, '--base', 'nowhere')).stderr).toContain(
    'no branch, tag or commit',
  )
  const { id, cwd } = await reprise.json(...start, '--base', 'main')
  const { sessionId } = await reprise.until(id, { status: 'idle', turnsEnded: 1 })
  expect(await listed()).toMatchObject([{ branch: 'fix', base: 'main', cwd, merged: false }])
  writeFileSync(join(cwd, 'latin.txt'), Buffer.from('café\n', 'latin1'))
  expect(await tasks('diff', 'fix')).toMatchObject({
    stdout: expect.stringContaining('+ours'),
    stderr: expect.stringContaining('latin.txt is not UTF-8 text'),
  })
  expect(await tasks('remove', 'fix')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('README.md'),
  })
  expect(await tasks('commit', 'fix')).toMatchObject({ status: 2 })
  expect(await tasks('commit', 'fix', '-m', 'Say ours')).toMatchObject({ status: 0 })

  writeFileSync(join(project, 'README.md'), 'theirs\n')
  git(machine, project, 'commit', '-am', 'Say theirs')
  expect(await tasks('merge', 'fix')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('conflict: README.md'),
  })
  willRun(
    machine,
    'claude',
    'has stopped at conflicts',
    'echo both >README.md && git commit -qa --no-edit',
  )
  expect(await tasks('update', 'fix', '--to-agent')).toMatchObject({ status: 0 })
  await reprise.until(id, { status: 'idle', turnsEnded: 2 })
  expect(await tasks('merge', 'fix', '--squash', '-m', 'Say both')).toMatchObject({ status: 0 })
  expect(textOf(join(project, 'README.md'))).toBe('both\n')
  expect(await listed()).toMatchObject([{ merged: true }])
  expect(await tasks('remove', 'fix')).toMatchObject({ status: 0 })
  expect([existsSync(cwd), await listed()]).toEqual([false, []])
  return sessionId as string
}

test('a task goes through a conflict to its removal, and its conversation then offers the repository @long', async ({
  machine,
  reprise,
}) => {
  reprise.writeSettings({ agents: UNASKING })
  await reprise.start()
  const session = await finishesATask(reprise, machine)
  const { id, restore } = JSON.parse(
    (await reprise.cli('--json', 'sessions', 'resume', session)).stdout,
  )
  expect([restore.actions[0], restore.repository]).toEqual(['use-repository', machine.project])
  await reprise.json('pane', 'retry', id, '--cwd', restore.repository)
  expect(await reprise.recall(id)).toContain('walrus')
  expect((await reprise.state()).layout.workspaces).toMatchObject([
    { cwd: machine.project, name: 'project' },
  ])
})

test('the verbs do the same on a remote @long', async ({ remote, reprise }) => {
  await reprise.start()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  const { settingsFile } = await box.there('host status')
  await remote.run(`echo '${JSON.stringify({ agents: UNASKING })}' > '${settingsFile}'`)
  await box.open()
  await finishesATask(reprise, remote.machine, '--host', 'box')
})

test('a new folder for a pane mends its workspace too', async ({ machine, reprise }) => {
  await reprise.start()
  const cwd = machine.folder('old')
  const pane = await reprise.open(undefined, { cwd })
  await reprise.powerOff()
  const moved = join(machine.home, 'moved')
  renameSync(cwd, moved)
  await reprise.start()
  await reprise.untilRestore(pane, 'blocked', 'cwd-missing')
  await reprise.call('pane.retry', { pane, cwd: moved })
  const [workspace] = (await reprise.state()).layout.workspaces
  expect(workspace).toMatchObject({ cwd: moved, name: 'moved' })
  expect(
    await reprise.call('pane.create', { id: 'second', workspaceId: workspace.id }),
  ).toMatchObject({ cwd: moved })
})
