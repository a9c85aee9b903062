// The real window on Linux, with the manners of macOS or Windows. Their own menu bars, login items
// and shutdowns are not run: these tests go as far as what Reprise hands to the system.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { textOf } from '../support/files'
import { record } from '../support/recorder'
import { checkout } from '../support/reprise'
import { type AppWindow, expect, test } from '../support/window'

async function launchAsMac({ desktop, machine, reprise }): Promise<AppWindow> {
  reprise.env.REPRISE_TEST_DESKTOP = 'darwin'
  const window: AppWindow = await desktop.launch(machine.project)
  await window.focusedPane()
  // xterm.js asks the browser which system it is on.
  await window.page.addInitScript(() =>
    Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }),
  )
  await window.page.reload()
  return window
}

/** Whether the page leaves the key alone, which is when macOS offers it to the menu bar. */
async function reachesMenuBar({ page }: AppWindow, keys: string): Promise<boolean> {
  const last = await page.evaluateHandle(() => {
    const seen: { event?: KeyboardEvent } = {}
    addEventListener('keydown', (event) => Object.assign(seen, { event }), { capture: true })
    return seen
  })
  await page.keyboard.press(keys)
  return last.evaluate(({ event }) => event?.defaultPrevented === false)
}

/** What the menu bar's Paste does. */
async function pasteFromMenu(window: AppWindow, text: string): Promise<void> {
  await window.copyText(text)
  await (await window.app.browserWindow(window.page)).evaluate((own) => own.webContents.paste())
}

/** On a US Mac, Option+B is the key for an integral sign. */
async function pressOptionB({ page }: AppWindow): Promise<void> {
  const devTools = await page.context().newCDPSession(page)
  const key = { modifiers: 1, key: '∫', code: 'KeyB', windowsVirtualKeyCode: 66 }
  await devTools.send('Input.dispatchKeyEvent', { type: 'keyDown', text: '∫', ...key })
  await devTools.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key })
}

test('macOS: Cmd is left to the menu bar under the kitty protocol, and Option follows its setting', async ({
  desktop,
  machine,
  reprise,
}, testInfo) => {
  const window = await launchAsMac({ desktop, machine, reprise })
  const { keyboard } = window.page
  const plainPane = await window.focusedPane()
  const plain = await record(plainPane, machine)
  for (const keys of ['Alt+ArrowLeft', 'Alt+ArrowRight', 'Alt+Delete', 'Meta+Backspace'])
    await keyboard.press(keys)
  await pressOptionB(window)
  await expect.poll(plain).toBe('\x1bb\x1bf\x1bd\x15∫')

  const pane = await window.paneFrom(() => keyboard.press('Meta+d'))
  const kitty = await record(pane, machine, String.raw`printf '\033[>1u'`)
  for (const key of ['c', 'v', 'x', 'z', 'h', 'Alt+h', 'm', '`', 'Control+Space'])
    expect(await reachesMenuBar(window, `Meta+${key}`), key).toBe(true)
  expect(await reachesMenuBar(window, 'Control+v')).toBe(false)
  await pasteFromMenu(window, 'pasted')
  await expect.poll(kitty).toBe('\x1b[118;5upasted')
  await keyboard.press('Meta+a')
  await (await window.app.browserWindow(window.page)).evaluate((own) => own.webContents.copy())
  await expect
    .poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('recording')
  await pressOptionB(window)

  await keyboard.press('Meta+,')
  await window.page.getByRole('tab', { name: 'Keys' }).click()
  const option = window.page.getByRole('checkbox', { name: 'Use Option as Meta' })
  await option.click()
  await expect(option).toBeChecked()
  await window.page.screenshot({ path: testInfo.outputPath('option-as-meta.png') })
  await keyboard.press('Escape')
  for (const each of [pane, plainPane]) {
    await each.focus()
    await pressOptionB(window)
  }
  await expect.poll(kitty).toBe('\x1b[118;5upasted∫\x1b[98;3u')
  await expect.poll(plain).toBe('\x1bb\x1bf\x1bd\x15∫\x1bb')

  await keyboard.press('Meta+y')
  const search = window.page.locator('.field:focus')
  await expect(search).toBeVisible()
  expect(await reachesMenuBar(window, 'Meta+ArrowLeft')).toBe(true)

  await keyboard.press('Meta+q').catch(() => {})
  expect(await window.exited).toBe(0)
})

test('macOS: Claude Code takes a paste and moves by word, and a refused notification is told @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await launchAsMac({ desktop, machine, reprise })
  const shell = await window.focusedPane()
  const claude = await window.splitWith(shell, 'right', 'claude')
  expect(await reachesMenuBar(window, 'Meta+v')).toBe(true)
  await pasteFromMenu(window, 'please walrus')
  await expect(claude.screen).toContainText('please walrus')
  await window.page.keyboard.press('Alt+ArrowLeft')
  await pasteFromMenu(window, 'remember ')
  await expect(claude.screen).toContainText('please remember walrus')
  await window.page.keyboard.press('Enter')
  await expect(claude.screen).toContainText('noted walrus')

  await window.app.evaluate(({ Notification }) => {
    Notification.prototype.show = function () {
      this.emit('failed', {}, 'not allowed')
    }
  })
  await shell.focus()
  await reprise.remember(claude.id, 'marmot')
  await expect(window.page.getByText('did not show a notification (not allowed)')).toBeVisible()
})

test('macOS: a checkout starts at login with its folder and its state @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await launchAsMac({ desktop, machine, reprise })
  const file = join(machine.home, 'Library/LaunchAgents/app.reprise.login.plist')
  await reprise.call('settings.set', { path: ['startAtLogin'], value: true })
  await expect.poll(() => textOf(file)).toContain('ProgramArguments')
  const words = await window.page.evaluate((xml) => {
    const plist = new DOMParser().parseFromString(xml, 'text/xml')
    return [...plist.querySelectorAll('array string')].map((word) => word.textContent)
  }, textOf(file))
  expect(words.slice(0, 2)).toEqual(['env', `REPRISE_HOME=${reprise.env.REPRISE_HOME}`])
  expect(words.at(-1)).toBe(resolve(checkout))
  await reprise.call('settings.set', { path: ['startAtLogin'], value: false })
  await expect.poll(() => existsSync(file)).toBe(false)
})

test('Windows: the question before a shutdown is held up for a planned stop @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  reprise.env.REPRISE_TEST_DESKTOP = 'win32'
  for (const asked of [0, 1]) {
    const window = await desktop.launch(machine.project)
    await window.focusedPane()
    const wasHeld = await window.app.evaluate(({ BaseWindow }, at) => {
      const event = new Event('query-session-end', { cancelable: true })
      BaseWindow.getAllWindows()[at].emit(event.type, event)
      return event.defaultPrevented
    }, asked)
    expect(wasHeld).toBe(true)
    expect(await window.exited).toBe(0)
  }
  await (await desktop.launch()).focusedPane()
  expect((await reprise.call('state.get', {})).report?.cause).toBe('planned')
})
