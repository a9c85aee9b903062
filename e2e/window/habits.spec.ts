// Small things of a day's work: telling rows apart, keys, colours, ports and a repository's layout.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspectView } from '../support/accessibility'
import { RemoteDriver } from '../support/remote-driver'
import { node22 } from '../support/reprise'
import { expect } from '../support/window'
import { test } from '../support/window-remote'

const SERVER = `const server = require('node:http').createServer((_, response) => response.end('hello')).listen(0, '127.0.0.1', () => console.log('port', server.address().port))`

test('rows, tabs, workspaces and colours can be told apart and arranged @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  const { page } = window
  await window.resize(1280, 800)
  const shell = await window.focusedPane()
  await shell.run('vim')
  await expect(page.locator('.pane-row')).toHaveText('vim')
  await shell.run(':q')
  await expect(page.locator('.pane-row-program')).toHaveText('vim')
  const agent = await window.splitWith(shell, 'right', 'claude')
  await agent.tell('walrus')
  await shell.focus()
  await expect(page.getByRole('tab')).toContainText('remember walrus')
  await window.shortcut('focus.last')
  await agent.expectFocused()
  await window.shortcut('edit.find')
  await page.keyboard.type('walrus')
  await expect(page.getByLabel('Find in terminal')).toHaveValue('walrus')
  await window.button('Search the whole conversation').click()
  await expect(page.getByRole('region', { name: 'Past conversation' })).toContainText(
    'noted walrus',
  )
  await window.shortcut('edit.find')
  await page.getByLabel('Find in the conversation').fill('walrus')
  await expect(page.locator('.cover output')).toHaveText('2 of 2')
  await page.keyboard.press('Enter')
  await expect(page.locator('.cover output')).toHaveText('1 of 2')
  await inspectView(window, 'reader-find')
  await page.getByRole('button', { name: 'Next match' }).focus()
  await page.keyboard.press('Escape')
  await expect(page.getByRole('region', { name: 'Transcript' })).toBeFocused()

  const second = await window.paneFrom(() => window.shortcut('tab.new'))
  await window.shortcut('tab.rename')
  await page.keyboard.type('Servers\n')
  await expect(page.locator('.tab-row')).toHaveText(['remember walrus', 'Servers'])
  await window.shortcut('tab.1')
  await agent.expectFocused()
  await window.palette('Servers')
  await second.expectFocused()

  await reprise.call('workspace.open', { cwd: machine.folder('notes'), empty: true })
  await window.palette('Move workspace up')
  const rows = page.locator('.workspace-row')
  await expect(rows).toHaveText(['notes', 'project'])
  await rows.first().dragTo(rows.last(), { steps: 8 })
  await expect(rows).toHaveText(['project', 'notes'])
  expect(await reprise.json('workspace', 'close', '--empty')).toMatchObject([{ name: 'notes' }])
  await page.getByRole('separator', { name: 'Sidebar width' }).hover()
  await page.mouse.down()
  await page.mouse.move(320, 300)
  await page.mouse.up()
  await expect(page.locator('.sidebar')).toHaveCSS('width', '320px')
  await window.shortcut('tab.1')
  await expect(page.locator('.pane-row-program')).toHaveText('vim')
  await inspectView(window, 'rows')

  await window.shortcut('app.settings')
  const choose = (name: string, text: string) =>
    page
      .locator('input[type="file"]')
      .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })
  await choose('Broken', 'background = nope')
  await expect(window.dialog.getByRole('alert')).toContainText(
    '"Broken" cannot be used as a colour scheme',
  )
  await choose('Deep Sea', 'background = #001122\nforeground = #ddeeff')
  await expect(page.getByLabel('Colours when dark')).toHaveValue('Deep Sea')
  await expect(page.locator('html')).toHaveCSS('--terminal', '#001122')
  await expect(page.locator('html')).not.toHaveCSS('--page', '#001122')
  await inspectView(window, 'settings')
  await page.getByRole('button', { name: 'Remove Deep Sea' }).click()
  await expect(page.getByText('A scheme that you imported.')).toHaveCount(0)
  await expect(page.getByLabel('Colours when dark')).toHaveValue('')
  await choose('Deep Sea', 'background = #001122\nforeground = #ddeeff')
  await expect(page.locator('html')).toHaveCSS('--terminal', '#001122')
  await reprise.json('scheme', 'remove', 'Deep Sea')
  await expect(page.locator('html')).not.toHaveCSS('--terminal', '#001122')
  expect((await reprise.cli('scheme', 'remove', 'Deep Sea')).stderr).toContain('no scheme')
  await page.keyboard.press('Escape')
  await window.palette('Help')
  await inspectView(window, 'help')
  await page.keyboard.press('Escape')

  await reprise.json('workspace', 'close', 'project')
  await inspectView(window, 'start')
  await page.getByRole('button', { name: /^notes/ }).click()
  await expect(rows).toHaveText(['notes'])
})

test("a repository's layout runs only once approved, and a pane's port opens with a click @long", async ({
  desktop,
  machine,
  remote,
  reprise,
}) => {
  const writeLayout = (...more: object[]) =>
    writeFileSync(
      join(machine.project, '.reprise.json'),
      JSON.stringify({
        layout: [
          { command: [node22, '-e', SERVER] },
          { command: 'touch ran', split: 'below' },
          ...more,
        ],
      }),
    )
  writeLayout()
  const window = await desktop.launch(machine.project)
  const opened = await window.watchBrowser()
  await expect(window.dialog).toContainText('touch ran')
  await inspectView(window, 'layout')
  writeLayout({ command: 'touch slipped-in' })
  await window.button('Approve and open').click()
  await expect(window.dialog.getByRole('alert')).toContainText('has changed since you saw it')
  expect((await reprise.cli('workspace', 'layout')).stderr).toContain('Nothing was run')
  expect(existsSync(join(machine.project, 'ran'))).toBe(false)
  await expect(window.dialog).toContainText('touch slipped-in')
  await window.button('Approve and open').click()
  await expect.poll(() => existsSync(join(machine.project, 'slipped-in'))).toBe(true)
  await expect(window.visiblePanes).toHaveCount(2)

  const box = new RemoteDriver(reprise, remote)
  await box.add()
  for (const [index, name] of [/^Open port/, /^Forward and open port/].entries()) {
    if (index > 0) await box.open([node22, '-e', SERVER])
    await window.page.getByRole('button', { name }).click()
    await expect.poll(opened).toHaveLength(index + 1)
    expect(await (await fetch((await opened())[index])).text()).toBe('hello')
  }
})

test('an editor from Changes gets the whole tab, and a program is named before and after a reboot @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  appendFileSync(join(machine.home, '.profile'), 'export EDITOR=vim\n')
  appendFileSync(join(machine.project, 'README.md'), 'More.\n')
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  await window.shortcut('workspace.changes')
  const editor = await window.paneFrom(() => window.button('Edit README.md').click())
  await expect(window.visiblePanes).toHaveCount(1)
  await expect(editor.screen).toContainText('More.')
  await editor.run(':q')
  await expect(window.visiblePanes).toHaveCount(2)
  await expect(window.page.locator('[data-changes]:focus-within')).toBeVisible()
  expect(await reprise.json('workspace', 'list')).toMatchObject([{ panes: [expect.any(String)] }])

  await reprise.open(['sleep', '777'])
  expect((await reprise.cli('check')).stdout).toContain('sleep 777 does not outlast a reboot.')
  await window.page.getByRole('button', { name: /^Safe to reboot/ }).click()
  await expect(window.dialog.getByRole('listitem').first()).toContainText(
    /sleep 777.*Program stops/,
  )
  await inspectView(window, 'readiness-program')
  await desktop.powerOff()
  const { page } = await desktop.launch()
  await expect(page.getByLabel('Restore summary')).toContainText('1 shell had a program running.')
  await expect(page.locator('.pane-row-program')).toHaveText('sleep')
})

test('in a narrow pane the ports are in one menu, Find can be read, and Changes is zoomed @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  appendFileSync(join(machine.project, 'README.md'), 'More.\n')
  const window = await desktop.launch(machine.project)
  const { page } = window
  let { id: pane } = await window.focusedPane()
  for (const argv of [undefined, [node22, '-e', `{${SERVER}}`.repeat(5)]])
    pane = await reprise.open(argv, { split: { pane, direction: 'row' } })
  await page.getByRole('button', { name: '5 ports' }).click()
  await expect(page.getByRole('menuitem')).toHaveCount(5)
  await page.keyboard.press('Escape')
  await window.shortcut('edit.find')
  await expect(window.button('Close find')).toBeInViewport({ ratio: 1 })
  expect((await page.getByLabel('Find in terminal').boundingBox()).width).toBeGreaterThan(150)
  await inspectView(window, 'narrow')
  await page.keyboard.press('Escape')
  await window.shortcut('workspace.changes')
  await expect(page.locator('[data-changes]')).toBeVisible()
  await expect(window.visiblePanes).toHaveCount(1)
})

test("a program that asks for the colours before a window has opened gets the last window's @long", async ({
  reprise,
}) => {
  await reprise.start()
  const ansi = Array(16).fill('#808080')
  await reprise.call('terminal.setColours', {
    foreground: '#111111',
    background: '#fafbfc',
    cursor: '#111111',
    ansi,
  })
  await reprise.reboot()
  await reprise.untilText(
    await reprise.open(['sh', '-c', String.raw`printf '\033]11;?\007'; cat`]),
    'rgb:fafa/fbfb/fcfc',
  )
})
