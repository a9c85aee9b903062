import { type AppWindow, expect, type PaneOnScreen, test } from '../support/window'

let probes = 0

/** The size that programs in the pane see. */
async function ptySize(pane: PaneOnScreen): Promise<{ rows: number; cols: number }> {
  const probe = ++probes
  await pane.run(`clear; echo "size${probe}:$(stty size):"`)
  const answer = new RegExp(`size${probe}:(\\d+) (\\d+):`)
  await expect(pane.screen).toContainText(answer)
  const [, rows, cols] = answer.exec(await pane.screen.innerText()) ?? []
  return { rows: Number(rows), cols: Number(cols) }
}

function tabs(window: AppWindow) {
  return window.page.getByRole('tab')
}

test('the first run offers the agents found, and consent can be given and withdrawn', async ({
  desktop,
  reprise,
}) => {
  reprise.writeSettings({ agents: { codex: { command: 'codex-is-not-here' } } })
  const window = await desktop.launch()
  const { page } = window
  await expect(page.getByRole('heading', { name: 'Welcome to Reprise' })).toBeVisible()
  await expect(page.getByRole('group', { name: 'Not installed' })).toContainText('Codex')

  await window.button('Start Hermes').click()
  await window.button('Cancel').click()
  await expect(window.visiblePanes).toHaveCount(0)

  await window.button('Start Hermes').click()
  await window.button('Start unprotected').click()
  const hermes = await window.focusedPane()
  await hermes.press('Unprotected')
  await window.button('Allow').click()
  await expect(window.dialog).toBeHidden()

  await window.button('Menu').click()
  await window.pick('Agents')
  await window.button('Withdraw').click()
  await expect(window.dialog.getByRole('listitem', { name: 'Hermes' })).toContainText(
    'Not followed',
  )
})

test('panes split, resize, zoom and close by keyboard', async ({ desktop, machine }) => {
  const window = await desktop.launch(machine.project)
  const left = await window.focusedPane()
  const whole = await ptySize(left)
  const terminal = await left.element.locator('.xterm').elementHandle()

  const top = await window.paneFrom(() => window.shortcut('pane.splitRight'))
  const bottom = await window.paneFrom(() => window.shortcut('pane.splitDown'))
  await window.shortcut('focus.up')
  await top.expectFocused()
  await window.shortcut('focus.left')
  await left.expectFocused()
  await expect.poll(async () => (await ptySize(left)).cols).toBeLessThan(whole.cols / 2)

  await window.shortcut('resize.right')
  await expect.poll(async () => (await ptySize(left)).cols).toBeGreaterThan(whole.cols / 2)

  await window.shortcut('pane.zoom')
  await expect(window.visiblePanes).toHaveCount(1)
  await expect.poll(() => ptySize(left)).toEqual(whole)
  await window.shortcut('pane.zoom')
  await expect(window.visiblePanes).toHaveCount(3)
  expect(await terminal?.evaluate((element) => element.isConnected)).toBe(true)

  await bottom.focus()
  await window.shortcut('pane.close')
  await top.expectFocused()
  await window.shortcut('pane.reopen')
  await bottom.expectFocused()

  await window.shortcut('agent.start')
  await window.page.keyboard.press('ArrowLeft')
  await window.page.keyboard.press('ArrowUp')
  await expect(window.button('Start Shell')).toBeFocused()
  await window.paneFrom(() => window.page.keyboard.press('Enter'))
  await expect(tabs(window)).toHaveCount(2)

  await window.shortcut('tab.rename')
  await window.page.getByRole('textbox', { name: 'Tab name' }).fill('<b>logs</b>')
  await window.page.keyboard.press('Enter')
  await expect(tabs(window).last()).toHaveText('<b>logs</b>')
  await window.shortcut('tab.previous')
  await bottom.expectFocused()

  await window.shortcut('focus.nextArea')
  await expect(bottom.header.getByRole('button', { name: 'Split right' })).toBeFocused()
  await window.page.keyboard.press('Escape')
  await bottom.expectFocused()

  await window.shortcut('app.shortcuts')
  await expect(window.dialog).toContainText('Reopen closed pane')
  await window.page.keyboard.press('Escape')
  await bottom.expectFocused()
  await window.shortcut('tab.close')
  await expect(tabs(window)).toHaveText(['<b>logs</b>'])
})

test('panes, tabs and workspaces are arranged by mouse', async ({ desktop, machine }) => {
  const window = await desktop.launch(machine.project)
  const { page } = window
  const left = await window.focusedPane()
  const right = await window.paneFrom(async () => {
    await left.element.click({ button: 'right' })
    await window.pick('Split right')
    await window.pick('Shell')
  })
  const before = await right.box()
  const { cols } = await ptySize(right)
  await page.mouse.move(before.x, before.y + 200)
  await page.mouse.down()
  await page.mouse.move(before.x - 200, before.y + 200, { steps: 5 })
  await page.mouse.up()
  await expect.poll(async () => (await right.box()).x).toBeCloseTo(before.x - 200, -1)
  await right.expectFocused()
  await expect.poll(async () => (await ptySize(right)).cols).toBeGreaterThan(cols + 20)

  await left.press('Zoom pane')
  await expect(right.element).toBeHidden()
  await left.press('Show all panes')
  await right.element.click()
  await right.expectFocused()

  const other = await window.paneFrom(() => window.button('New tab').click())
  await tabs(window).last().dblclick()
  await page.getByRole('textbox', { name: 'Tab name' }).fill('build')
  await page.keyboard.press('Enter')
  await other.expectFocused()
  await expect(tabs(window).last()).toHaveText('build')
  await tabs(window).last().click({ button: 'middle' })
  await right.expectFocused()

  await window.willPickFolder(machine.folder('site'))
  await window.paneFrom(() => window.button('Open folder').click())
  const sidebar = page.getByRole('navigation', { name: 'Workspaces' })
  await sidebar.getByRole('button', { name: 'project', exact: true }).click()
  await right.expectFocused()
  await sidebar.getByRole('button', { name: 'site', exact: true }).click({ button: 'right' })
  await window.pick('Close workspace')
  await expect(sidebar.getByRole('listitem', { name: 'site' })).toBeHidden()

  await right.press('Close pane')
  await left.expectFocused()
  await left.press('Close pane')
  await expect(window.button('Start Shell')).toBeVisible()

  await window.willPickFolder(`${machine.home}/gone`)
  await window.button('Open folder').click()
  await expect(page.getByRole('alert')).toContainText('gone')
})

test('switching tabs never resizes a terminal, and text is copied and pasted', async ({
  desktop,
  machine,
}) => {
  const window = await desktop.launch(machine.project)
  const first = await window.focusedPane()
  await first.run(`clear; resizes=0; trap '((resizes++))' WINCH; echo "copy$((6 * 7))"`)
  await expect(first.screen).toContainText('copy42')
  const second = await window.paneFrom(() => window.shortcut('tab.new'))
  await window.shortcut('tab.next')
  await first.expectFocused()

  await window.page.mouse.dblclick(...(await first.pointAt('copy42')))
  await window.shortcut('edit.copy')
  await expect
    .poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('copy42')
  await window.shortcut('tab.next')
  await second.expectFocused()
  await window.shortcut('edit.paste')
  await expect(second.screen).toContainText('copy42')

  await window.shortcut('tab.next')
  await first.run('echo "resizes=$resizes."')
  await expect(first.screen).toContainText('resizes=0.')
})
