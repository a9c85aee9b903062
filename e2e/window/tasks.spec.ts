// A task is a worktree, a branch and an agent.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspectView } from '../support/accessibility'
import { textOf } from '../support/files'
import { RemoteDriver } from '../support/remote-driver'
import { git } from '../support/repositories'
import { type AppWindow, expect } from '../support/window'
import { test } from '../support/window-remote'

const SOURCE = `export function login(user: string): boolean {\n  return user !== ''\n}\n`

async function fillTask({ page }: AppWindow, agent: string, branch: string, prompt: string) {
  await page.getByRole('textbox', { name: 'Prompt' }).fill(prompt)
  await page.getByRole('combobox', { name: 'Branch' }).fill(branch)
  await page.getByRole('combobox', { name: 'Agent' }).selectOption(agent)
}

test('a day: three tasks, a permission, a review, a reboot, and on @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  const { project, model } = machine
  mkdirSync(join(project, 'src'))
  writeFileSync(join(project, 'src/login.ts'), SOURCE)
  writeFileSync(join(project, '.gitignore'), 'prepared\n')
  writeFileSync(join(project, '.reprise.json'), '{ "setup": "touch prepared", }')
  git(machine, project, 'add', '.')
  git(machine, project, 'commit', '-m', 'Add the login')
  reprise.writeSettings({ agents: { claude: { command: 'claude --permission-mode manual' } } })
  const edit = `sed -i "s/user !== ''/user.trim().length > 0/" src/login.ts && echo '# Notes' >NOTES.md`
  model.callTool('remember otter', 'Bash', { command: edit })

  let window = await desktop.launch()
  await window.resize(1400, 860)
  await window.willPickFolder(project)
  await window.paneFrom(() => window.button('Open folder…').first().click())
  const tasks = [
    ['Claude Code', 'fix/login', 'otter'],
    ['Codex', 'add-tests', 'heron'],
    ['Hermes', 'write-docs', 'lynx'],
  ]
  const ids: string[] = []
  for (const [agent, branch, word] of tasks) {
    await window.page.locator('.workspace-row', { hasText: 'project' }).click()
    const { id } = await window.paneFrom(async () => {
      await window.shortcut('task.new')
      await fillTask(window, agent, branch, `--${branch}, and remember ${word}`)
      const setUp = window.dialog.getByRole('checkbox')
      // Approved once, for the repository.
      await expect(setUp).toBeChecked({ checked: ids.length > 0 })
      await setUp.check()
      if (ids.length === 0) await inspectView(window, '1-task')
      await window.button('Start task').click()
      if (agent === 'Hermes') await window.button('Allow and start').click()
    })
    ids.push(id)
    await expect.poll(() => model.requestFor(`--${branch}, and remember ${word}`)).toBeDefined()
    const { cwd } = await reprise.pane(id)
    expect(git(machine, cwd, 'branch', '--show-current')).toBe(`${branch}\n`)
    expect(existsSync(join(cwd, 'prepared'))).toBe(true)
  }
  await reprise.untilText(ids[2], 'noted lynx')

  await window.shortcut('agent.next')
  const claude = window.pane(ids[0])
  await claude.expectFocused()
  await expect(claude.screen).toContainText('Do you want to proceed?')
  await inspectView(window, '2-permission')
  await window.page.keyboard.press('Enter')
  await expect(claude.screen).toContainText('noted otter')

  const line = window.page.getByRole('listitem', { name: 'fix/login' }).locator('.git-line')
  await expect(line).toHaveText(/from main.*\+2.*−1/)
  await line.click()
  const changes = window.page.getByRole('region', { name: 'Changes', exact: true })
  await expect(changes.locator('.diff-code-insert .hljs-number')).toHaveText('0')
  const { cwd } = await reprise.pane(claude.id)
  git(machine, cwd, 'commit', '-am', 'Refuse blank names')
  writeFileSync(join(cwd, 'NOTES.md'), '# Notes\n<script>later</script>\n')
  await expect(changes).toContainText('<script>later</script>')
  await expect(changes).toContainText('user.trim()')
  await inspectView(window, '3-changes')

  await desktop.powerOff()
  window = await desktop.launch()
  await expect(window.banner).toContainText(/3 (of 3 )?sessions/)
  await inspectView(window, '4-reboot')
  for (const [at, id] of ids.entries()) {
    const conversation = await reprise.recall(id)
    // Once: a resume never sends the first prompt again.
    expect(conversation.split(`and remember ${tasks[at][2]}`)).toHaveLength(2)
  }
  await window.button('Details').click()
  await inspectView(window, '5-report')
  await window.page.keyboard.press('Escape')

  await window.palette('Remove worktree')
  await expect(window.dialog).toContainText(/1 file with uncommitted work would be lost\s*NOTES.md/)
  await window.dialog.getByRole('checkbox', { name: /Keep the branch/ }).uncheck()
  await expect(window.dialog).toContainText(/1 commit on no other branch.*Refuse blank names/)
  await inspectView(window, '6-remove')
  await window.dialog.getByRole('checkbox').check()
  await window.button('Discard this work and remove').click()
  await expect(window.page.locator('.workspace-row')).toHaveCount(3)
  expect(existsSync(cwd)).toBe(false)
  expect(git(machine, project, 'log', '-1', '--format=%s', 'fix/login')).toBe(
    'Refuse blank names\n',
  )
})

test('a task on a remote host has its worktree, set-up and changes there @long', async ({
  desktop,
  machine,
  remote,
  reprise,
}) => {
  await remote.run(
    `echo '{"setup": "test -e ~/ready && echo done >set-up.txt"}' >project/.reprise.json`,
  )
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  await window
    .pane(await reprise.open(undefined, { host: 'box', cwd: remote.machine.project }))
    .focus()

  await window.shortcut('task.new')
  await fillTask(window, 'Claude Code', 'far', 'remember otter')
  await window.dialog.getByRole('checkbox').check()
  await window.button('Start task').click()
  await expect(window.dialog.getByRole('alert')).toContainText('set-up command ended with status 1')
  await remote.run('touch ready')
  const pane = await window.paneFrom(() => window.button('Start task').click())
  await expect(pane.screen).toContainText('noted otter')
  const { cwd, host } = await reprise.untilStatus(pane.id, 'idle')
  expect([host, textOf(join(cwd, 'set-up.txt'))]).toEqual(['box', 'done\n'])

  await window.shortcut('workspace.changes')
  await expect(window.page.getByRole('region', { name: 'set-up.txt' })).toContainText('done')
  await window.palette('Remove worktree')
  await window.button('Discard this work and remove').click()
  await expect.poll(() => existsSync(cwd)).toBe(false)
})

test('a set-up command runs only as approved, and work that is new since the look is kept', async ({
  machine,
  reprise,
}) => {
  const setUp = (command: string) =>
    writeFileSync(join(machine.project, '.reprise.json'), JSON.stringify({ setup: command }))
  const task = (...args: string[]) => reprise.cli('task', '--agent', 'claude', ...args)
  await reprise.start()
  setUp('touch ~/first')
  expect((await task('One')).stderr).toContain('approval: touch ~/first')
  expect(await task('--approve', 'touch ~/first', 'One')).toMatchObject({ status: 0 })
  setUp('touch ~/second')
  expect((await task('Two')).stderr).toContain('approval: touch ~/second')
  expect((await task('--no-setup', '--branch=--force', 'Two')).stderr).toContain('name of a branch')
  expect(['first', 'second'].map((name) => existsSync(join(machine.home, name)))).toEqual([
    true,
    false,
  ])

  const [{ id, cwd }] = await reprise.json('pane', 'list')
  await reprise.untilText(id, 'ACK')
  await reprise.untilStatus(id, 'idle')
  const { digest } = await reprise.call('git.loss', { cwd })
  writeFileSync(join(cwd, 'late.txt'), 'work')
  const removal = reprise.call('task.remove', { cwd, digest, keepBranch: false })
  await expect(removal).rejects.toThrow('has changed since you looked')
  await expect(reprise.call('git.loss', { cwd: machine.project })).rejects.toThrow('own folder')
  expect(textOf(join(cwd, 'late.txt'))).toBe('work')
})
