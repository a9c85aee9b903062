// A task from its prompt to its removal, and the Changes pane on the way.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspectBothSizes, inspectView } from '../support/accessibility'
import { textOf } from '../support/files'
import type { Machine } from '../support/machine'
import { RemoteDriver } from '../support/remote-driver'
import { git, UNASKING, willRun } from '../support/repositories'
import type { Reprise } from '../support/reprise'
import { type AppWindow, expect } from '../support/window'
import { test } from '../support/window-remote'

const LOGIN = `export function login(user: string): boolean {\n  return user !== ''\n}\n`
const changesIn = ({ page }: AppWindow) =>
  page.getByRole('region', { name: 'Changes', exact: true })

function commitFiles(machine: Machine, files: Record<string, string | Buffer>) {
  mkdirSync(join(machine.project, 'src'), { recursive: true })
  for (const [name, text] of Object.entries(files)) writeFileSync(join(machine.project, name), text)
  git(machine, machine.project, 'add', '.')
  git(machine, machine.project, 'commit', '-m', 'Add the files')
}

async function goesRound(
  first: AppWindow,
  reprise: Reprise,
  machine: Machine,
  reboot: () => Promise<AppWindow>,
) {
  let window = first
  willRun(
    machine,
    'claude',
    'Refuse blank names',
    `sed -i "s/user !== ''/user.length > 0/" src/login.ts`,
  )
  await window.shortcut('task.new')
  await window.page.getByRole('textbox', { name: 'Prompt' }).fill('Refuse blank names')
  await window.page.keyboard.press('Escape')
  await window.shortcut('task.new')
  await expect(window.page.getByRole('textbox', { name: 'Prompt' })).toHaveValue(
    'Refuse blank names',
  )
  await window.page.getByRole('combobox', { name: 'Agent' }).selectOption('Claude Code')
  const { id } = await window.paneFrom(() => window.button('Start task').click())
  const { cwd } = await reprise.until(id, { status: 'idle', turnsEnded: 1 })

  const comment = async (line: number, text: string) => {
    await changesIn(window)
      .getByRole('button', { name: `Comment on line ${line}` })
      .click()
    await expect(changesIn(window).getByRole('textbox', { name: 'Comment' })).toBeFocused()
    await window.page.keyboard.type(text)
    await window.page.keyboard.press('Enter')
  }
  await window.shortcut('workspace.changes')
  await comment(2, 'Also refuse tabs')
  willRun(
    machine,
    'claude',
    'Also refuse tabs',
    `sed -i 's/user.length/user.trim().length/' src/login.ts`,
  )
  await window.button('Send 1 comment').click()
  await expect(changesIn(window)).toContainText('user.trim().length')
  await reprise.until(id, { status: 'idle', turnsEnded: 2 })
  expect(machine.model.requestFor('Also refuse tabs')?.prompt).toMatch(
    /src\/login.ts, line 2:\s+> +return user.length > 0/,
  )

  await comment(1, 'Document this')
  await expect
    .poll(
      async () =>
        (await reprise.call('review.notes', { host: (await reprise.pane(id)).host, cwd })).comments,
    )
    .toMatchObject([{ text: 'Document this' }])
  writeFileSync(join(cwd, 'src/login.ts'), `// Logs in.\n${textOf(join(cwd, 'src/login.ts'))}`)
  window = await reboot()
  await expect(changesIn(window).locator('.comment')).toHaveText(/On line 2.*Document this/)
  expect(await reprise.recall(id, machine.model)).toMatch(/Refuse blank names.*Also refuse tabs/s)
  await window.button('Delete comment').click()

  await changesIn(window).getByRole('button', { name: 'Turns' }).click()
  await changesIn(window)
    .getByRole('button', { name: /^2 I reviewed/ })
    .click()
  await expect(changesIn(window).locator('.diff-code-delete')).toHaveText(/user.length > 0/)
  await inspectView(window, 'turns')

  await window.button('Commit…').click()
  await window.dialog.getByRole('textbox', { name: 'Message' }).fill('Refuse blank user names')
  await window.dialog.getByRole('button', { name: 'Commit', exact: true }).click()
  await expect(window.dialog).toBeHidden()
  await window.button('Merge…').click()
  await expect(window.dialog).toContainText('1 commit since main')
  await inspectView(window, 'merge')
  await window.dialog.getByRole('button', { name: 'Merge', exact: true }).click()
  await expect(window.page.locator('.nested .git-line')).toContainText('merged')
  expect(textOf(join(machine.project, 'src/login.ts'))).toContain('user.trim().length')

  await window.button('Remove worktree…').click()
  await expect(window.dialog).toContainText('No commit or uncommitted work would be lost')
  await window.dialog.getByRole('button', { name: 'Remove worktree' }).click()
  await expect(window.page.locator('.nested')).toHaveCount(0)
  await expect
    .poll(() => [existsSync(cwd), git(machine, machine.project, 'branch')])
    .toEqual([false, '* main\n'])
}

test('a task goes from its prompt through a comment, a reboot and a merge to its removal', async ({
  desktop,
  machine,
  reprise,
}) => {
  commitFiles(machine, { 'src/login.ts': LOGIN })
  reprise.writeSettings({ agents: UNASKING })
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  await goesRound(window, reprise, machine, async () => {
    await desktop.powerOff()
    return desktop.launch()
  })
})

test('a task goes the same way on a remote, through a reboot of both machines @long', async ({
  desktop,
  machine,
  remote,
  reprise,
}) => {
  commitFiles(remote.machine, { 'src/login.ts': LOGIN })
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  const { settingsFile } = await box.there('host status')
  await remote.run(`echo '${JSON.stringify({ agents: UNASKING })}' > '${settingsFile}'`)
  await window.pane(await box.open()).focus()
  await goesRound(window, reprise, remote.machine, async () => {
    await desktop.powerOff()
    await remote.powerOff()
    await remote.powerOn()
    return desktop.launch()
  })
})

test('Changes is a pane: context, search, ranges, pictures, viewed marks, discarding, and its own keys', async ({
  desktop,
  machine,
  reprise,
}) => {
  const { project } = machine
  const lines = Array.from({ length: 80 }, (_, at) => `const value${at + 1} = ${at + 1}`)
  commitFiles(machine, { 'src/values.ts': `${lines.join('\n')}\n` })
  git(machine, project, 'worktree', 'add', '--quiet', '../left-behind')
  const window = await desktop.launch(project)
  const shell = await window.focusedPane()
  const edited = `${lines.with(9, 'const value10 = "ten"').with(59, 'const walrus = 60').join('\n')}\n`
  writeFileSync(join(project, 'src/values.ts'), edited)
  writeFileSync(
    join(project, 'logo.png'),
    await window.page.screenshot({ clip: { x: 0, y: 0, width: 60, height: 40 } }),
  )
  await expect(window.page.locator('.loose-worktree')).toHaveText('left-behind')

  await window.shortcut('workspace.changes')
  const changes = changesIn(window)
  await expect(changes.locator('figcaption')).toHaveText('After · 60 × 40')
  await expect(
    changes
      .locator(
        '.diff-code-insert .diff-code-edit .hljs-string, .diff-code-insert .hljs-string .diff-code-edit',
      )
      .first(),
  ).toContainText('ten')
  await changes
    .getByRole('region', { name: 'logo.png' })
    .getByRole('checkbox', { name: 'Viewed' })
    .check()
  await expect(changes.locator('figure')).toHaveCount(0)
  await changes.getByRole('button', { name: '6 more lines' }).click()
  await expect(changes).toContainText('const value1 = 1')

  await changes.getByRole('button', { name: 'Comment on line 9', exact: true }).click()
  await changes.getByRole('button', { name: 'Comment on line 11' }).click({ modifiers: ['Shift'] })
  await changes.getByRole('textbox', { name: 'Comment' }).fill('Keep <b>numbers</b>')
  await changes.getByRole('button', { name: 'Save' }).click()
  await expect(changes.locator('.comment')).toHaveText(/On lines 9–11.*Keep <b>numbers<\/b>/)
  await changes.getByRole('button', { name: 'Files' }).click()
  await changes.getByRole('button', { name: 'Side by side' }).click()
  await inspectBothSizes(window, 'changes')

  await window.shortcut('edit.find')
  await expect(changes.getByRole('textbox', { name: 'Find in the changed lines' })).toBeFocused()
  await window.page.keyboard.type('WALRUS')
  await expect(changes.locator('.found')).toBeInViewport()
  await expect(changes.locator('.found')).toContainText('walrus')
  await window.page.keyboard.press('Escape')
  await changes.getByRole('button', { name: 'Discard hunk' }).first().click()
  await expect(changes.locator('.comment')).toContainText('Outdated')
  expect(textOf(join(project, 'src/values.ts'))).toMatch(/value10 = 10.*walrus/s)
  await window.button('Undo').click()
  await expect.poll(() => textOf(join(project, 'src/values.ts'))).toBe(edited)

  await window.shortcut('pane.close')
  await expect(changes).toBeHidden()
  await shell.expectFocused()
  expect((await reprise.state()).layout.changesPanes).toBeUndefined()
})

test('a comment whose lines move keeps its caret, and never takes the keyboard from a terminal', async ({
  desktop,
  machine,
}) => {
  const file = join(machine.project, 'login.ts')
  writeFileSync(file, LOGIN)
  const window = await desktop.launch(machine.project)
  const { keyboard } = window.page
  const shell = await window.focusedPane()
  await window.shortcut('workspace.changes')
  const changes = changesIn(window)
  const field = changes.getByRole('textbox', { name: 'Comment' })
  const number = (line: number) => changes.getByRole('button', { name: `Comment on line ${line}` })
  const moveTo = async (line: number) => {
    writeFileSync(file, `// Line ${line}\n${textOf(file)}`)
    await expect(changes).toContainText(`// Line ${line}`)
    await expect(changes.locator('.comment')).toContainText(`On line ${line}`)
  }
  await number(2).click()
  await expect(field).toBeFocused()
  await keyboard.type('Too lax')
  await moveTo(3)
  await keyboard.type(' here')
  await expect(field).toHaveValue('Too lax here')
  await shell.focus()
  await moveTo(4)
  await shell.expectFocused()

  await field.press('Enter')
  await expect(number(4)).toBeFocused()
  await number(5).click({ modifiers: ['Shift'] })
  await expect(changes.locator('.comment')).toHaveText([/On line 4.*Too lax here/, /On line 5/])
})

test('a merge that changes no file can be committed, and a small window shows how the task stands @long', async ({
  desktop,
  machine,
}) => {
  const cwd = join(machine.home, 'task')
  git(machine, machine.project, 'worktree', 'add', '--quiet', cwd)
  writeFileSync(join(cwd, 'README.md'), 'ours\n'.repeat(20_000))
  git(machine, cwd, 'commit', '-am', 'Say ours')
  commitFiles(machine, { 'README.md': 'theirs\n' })
  git(machine, cwd, 'merge', '--quiet', '--strategy=ours', '--no-commit', 'main')
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  await window.resize(900, 600)
  await window.paneFrom(() => window.page.locator('.loose-worktree').click())
  await window.shortcut('workspace.changes')
  const standing = window.page.locator('.nested .git-line')
  await expect(standing).toContainText(/conflict.*20000/)
  expect(await standing.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0)
  await expect(changesIn(window)).toContainText('A merge is under way')
  await inspectView(window, 'under-way')

  await window.button('Commit…').click()
  await window.dialog.getByRole('textbox', { name: 'Message' }).fill('Keep ours')
  await window.dialog.getByRole('button', { name: 'Commit', exact: true }).click()
  await expect(window.dialog).toBeHidden()
  expect(git(machine, cwd, 'log', '--merges', '--format=%s')).toBe('Keep ours\n')
})

test("a task from a remote's branch hands its conflict with the local one to the agent @long", async ({
  desktop,
  machine,
  reprise,
}) => {
  git(machine, machine.project, 'update-ref', 'refs/remotes/origin/main', 'main')
  commitFiles(machine, { 'README.md': 'theirs\n' })
  reprise.writeSettings({ agents: UNASKING })
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  willRun(machine, 'claude', 'remember walrus', 'echo ours >README.md')
  const answer = machine.model.hold('remember heron')
  const { id } = await window.paneFrom(() =>
    reprise.json('task', 'remember walrus', '--agent', 'claude', '--base', 'origin/main'),
  )
  await reprise.until(id, { status: 'idle', turnsEnded: 1 })
  await reprise.prompt(id, 'remember heron')
  await window.shortcut('workspace.changes')
  await window.button('Merge…').click()
  await expect(window.dialog).toContainText('The agent is in mid-turn')
  answer.release()
  await reprise.until(id, { status: 'idle', turnsEnded: 2 })

  const message = window.dialog.getByRole('textbox', { name: 'Message' })
  await message.fill('Say ours')
  await window.button('Commit and merge').click()
  await window.button('Hand to the agent').click()
  await reprise.until(id, { status: 'idle', turnsEnded: 3 })
  expect(machine.model.requestFor('stopped at conflicts')?.prompt).toMatch(/Merging main.*README/s)
  await window.button('Commit…').click()
  await expect(message).not.toHaveValue('Say ours')
})

test('Reopen brings back a Changes pane, and then the shell that was closed before it', async ({
  desktop,
  machine,
  reprise,
}) => {
  commitFiles(machine, { 'src/login.ts': LOGIN })
  const window = await desktop.launch(machine.project)
  const first = await window.focusedPane()
  const shell = await reprise.open()
  await window.pane(shell).expectFocused()
  await reprise.call('pane.close', { pane: shell })
  await first.expectFocused()
  const closedIds = async () => (await reprise.state()).closedPanes.map(({ id }) => id)
  await window.shortcut('workspace.changes')
  await expect(changesIn(window)).toBeVisible()
  await window.shortcut('pane.close')
  await expect(changesIn(window)).toBeHidden()

  await window.shortcut('pane.reopen')
  await expect(changesIn(window)).toBeVisible()
  expect(await closedIds()).toEqual([shell])
  await window.shortcut('pane.reopen')
  await expect.poll(closedIds).toEqual([])
})
