// The quick ways around: the palette, the prefix key, dragging, and one prompt for several panes.
import { inspectView } from '../support/accessibility'
import { record } from '../support/recorder'
import { expect, test } from '../support/window'

test('the palette reaches commands, panes, workspaces and past sessions', async ({
  desktop,
  machine,
  reprise,
}) => {
  const other = machine.folder('website')
  const window = await desktop.launch(machine.project)
  const first = await window.focusedPane()
  const claude = await window.paneFrom(() => window.palette('Start Claude Code'))
  await reprise.remember(claude.id, 'wombat')
  await window.palette('Rename pane')
  await expect(window.page.getByRole('textbox', { name: 'Pane name' })).toBeFocused()
  await window.page.keyboard.type('Login bug\n')
  await expect(claude.header).toContainText('Login bug')

  const site = window.pane(await reprise.open(undefined, { cwd: other }))
  await site.expectFocused()
  await window.palette('login bug')
  await claude.expectFocused()
  await window.palette('website')
  await site.expectFocused()
  await expect(first.element).toBeHidden()

  await window.shortcut('app.palette')
  await inspectView(window, 'palette')
  await window.page.keyboard.type('wombat')
  await window.page.getByRole('option', { name: /History · Claude Code/ }).click()
  await expect(window.page.locator('.cover')).toContainText('noted wombat')
  await window.shortcut('history.search')
  await inspectView(window, 'history')
})

test('panes and tabs are dragged and swapped, and their programs run on', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  const tabs = window.page.getByRole('tab')
  const one = await window.focusedPane()
  await one.run('kept=4$((1+1))')
  const two = await window.paneFrom(() => window.shortcut('pane.splitRight'))
  const drag = async (from: ReturnType<typeof tabs.first>, x: number, y: number) => {
    await from.hover()
    await window.page.mouse.down()
    await window.page.mouse.move(x - 5, y - 5, { steps: 5 })
    await expect
      .poll(async () => {
        await window.page.mouse.move(x, y, { steps: 2 })
        return window.page.locator('[data-place], [data-drop]').count()
      })
      .toBe(1)
    await window.page.mouse.up()
  }
  const offset = async (axis: 'x' | 'y') => (await one.box())[axis] - (await two.box())[axis]
  const handle = one.header.locator('.pane-agent')

  await window.shortcut('swap.previous')
  await expect.poll(() => offset('x')).toBeGreaterThan(0)
  const box = await two.box()
  await drag(handle, box.x + box.width / 2, box.y + box.height / 2)
  await expect.poll(() => offset('x')).toBeLessThan(0)
  const next = await two.box()
  await drag(handle, next.x + next.width / 2, next.y + next.height - 20)
  await expect.poll(() => offset('y')).toBeGreaterThan(0)

  await drag(handle, next.x + next.width / 2, 18)
  await expect(tabs).toHaveCount(2)
  await tabs.last().dblclick()
  await window.page.keyboard.type('Moved\n')
  const place = await tabs.first().boundingBox()
  await drag(tabs.last(), Number(place?.x) + 15, Number(place?.y) + 12)
  await expect(tabs.first()).toHaveText('Moved')
  await window.shortcut('tab.moveRight')
  await expect(tabs.last()).toHaveText('Moved')
  await one.run('echo "kept $kept"')
  await reprise.untilText(one.id, 'kept 42')
})

test('the prefix key drives panes as in tmux, and reaches the program when pressed twice', async ({
  desktop,
  machine,
  reprise,
}) => {
  reprise.writeSettings({ prefixKey: 'Ctrl+B' })
  const window = await desktop.launch(machine.project)
  const prefixed = async (key: string) => {
    await window.page.keyboard.press('Control+b')
    await window.page.keyboard.press(key)
  }
  const left = await window.focusedPane()
  const received = await record(left, machine)
  await window.paneFrom(() => prefixed('%'))
  await prefixed('ArrowLeft')
  await left.expectFocused()
  await window.paneFrom(() => prefixed('c'))
  await prefixed('1')
  await left.expectFocused()
  await prefixed('z')
  await expect(window.visiblePanes).toHaveCount(1)
  await prefixed('q')
  await prefixed('Control+b')
  await window.page.keyboard.press('b')
  await expect.poll(received).toBe('\x02b')
})

test('one prompt goes to several agents, and never to a shell', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  const claude = await window.splitWith(shell, 'right', 'claude')
  const codex = await window.splitWith(shell, 'down', 'codex')
  for (const { id } of [claude, codex]) await reprise.untilReady(id)
  await window.shortcut('agent.broadcast')
  await window.page.keyboard.type('first line')
  await window.page.keyboard.press('Shift+Enter')
  await window.page.keyboard.type('remember otter')
  await window.page.keyboard.press('Escape')
  await expect(window.dialog).toHaveCount(0)
  await window.shortcut('agent.broadcast')
  await inspectView(window, 'broadcast')
  await window.button('Send to 2 panes').click()
  await expect(window.dialog.getByRole('status')).toHaveText([/^Queued/, /^Queued/])
  await expect(window.dialog.getByRole('checkbox', { name: /^Shell.*would run/ })).toBeDisabled()
  for (const pane of [claude, codex]) await expect(pane.screen).toContainText('noted otter')
  const whole = machine.model.requests.filter(
    ({ prompt, tools }) => tools.length > 0 && prompt.includes('first line\nremember otter'),
  )
  expect(whole).toHaveLength(2)
  await expect(shell.screen).not.toContainText('otter')
})

test('the other views pass an accessibility scan in a small window @long', async ({
  desktop,
  machine,
}) => {
  const window = await desktop.launch()
  await window.resize(900, 600)
  await expect(window.button('Start Claude Code')).toBeVisible()
  await inspectView(window, 'welcome')
  await window.startAgain(machine.project)
  const pane = await window.focusedPane()
  const dialogs = [
    'Start an agent…',
    'Agents…',
    'Hosts…',
    'Keyboard shortcuts',
    'Connect over SSH',
    'Move agents in',
  ]
  for (const name of dialogs) {
    await window.palette(name)
    await expect(window.page.locator('.modal:not(.bare)')).toBeVisible()
    await inspectView(window, name.replace(/\W+/g, ''))
    await window.page.keyboard.press('Escape')
    await pane.expectFocused()
  }
  await pane.screen.click({ button: 'right', force: true })
  await inspectView(window, 'menu')
})
