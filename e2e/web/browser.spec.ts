// The workspace in a real Chromium, at a phone's size and a desk's, with real Claude Code.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { focusedPaneId } from '../../src/shared/protocol/state'
import { inspectView } from '../support/accessibility'
import { Asker } from '../support/asking'
import { button, DESK, expect, PHONE, test } from '../support/browser'

for (const [name, size] of Object.entries({ phone: PHONE, desk: DESK })) {
  const tag = name === 'phone' ? '' : ' @long'
  test(`at a ${name}'s size it pairs, answers, replies and outlasts a reboot, and the desktop stays as it was${tag}`, async ({
    browsers,
    desktop,
    machine,
    reprise,
  }) => {
    test.slow()
    let window = await desktop.launch(machine.project)
    const shell = await window.focusedPane()
    const asker = await Asker.open(reprise, 'claude')
    const { pane } = asker
    await reprise.call('pane.move', { pane, target: shell.id, side: 'right' })
    await shell.focus()
    await asker.askToRun('touch made')
    const onDesktop = async () => ({
      focus: focusedPaneId(await reprise.state()),
      // The agent's pane gives a row to its queue.
      rows: (await window.pane(shell.id).rows()).length,
      width: (await window.pane(pane).screen.boundingBox())?.width,
    })
    const before = await onDesktop()

    await window.palette('Phone and browser')
    await window.page.getByLabel('Serve browsers and phones').waitFor()
    await reprise.call('web.start', { port: 0 })
    await window.button('Pair').click()
    await expect(window.page.getByRole('img', { name: 'QR code' })).toBeVisible()
    if (size === PHONE) await inspectView(window, 'pairing')
    const page = await browsers.open(size)
    await page.goto(await window.dialog.locator('code').first().innerText())
    await expect(window.dialog).toContainText('Chrome on Linux')
    await window.page.keyboard.press('Escape')
    expect(page.url()).not.toContain('code')

    if (size === DESK) await page.locator('.inbox-row').click()
    const entry = page.locator(`.inbox-entry[data-pane="${pane}"]`)
    await expect(entry.locator('code')).toHaveText('touch made')
    await inspectView({ page }, 'inbox')
    await button(entry, 'Allow').click()
    await expect.poll(() => existsSync(join(machine.project, 'made'))).toBe(true)
    await entry.getByLabel('Reply').fill('remember walrus')
    await button(entry, 'Send').click()
    await expect(entry).toContainText('noted walrus')
    expect(machine.model.conversationFor('remember walrus')).toContain('task number 1')
    await button(entry, 'Open').click()
    const shown =
      size === PHONE
        ? page.getByRole('region', { name: 'Conversation' })
        : page.locator(`.pane[data-pane="${pane}"]`)
    await expect(shown).toContainText('noted walrus')
    await inspectView({ page }, 'pane')
    expect(await onDesktop()).toEqual(before)

    await desktop.powerOff()
    await expect(page.getByRole('alert')).toContainText('Offline')
    window = await desktop.launch()
    await expect(page.getByText('Offline')).toBeHidden()
    await reprise.untilRestore(pane, 'confirmed')
    if (size === DESK) {
      await expect(shown).toHaveAttribute('aria-current', 'true')
      await page.locator('.inbox-row').click()
      await reprise.call('pane.prompt', { pane, promptId: 'again', text: 'remember otter' })
    }
    await page.getByLabel('Reply').fill('remember heron')
    await button(page, 'Send').click()
    await expect(page.getByRole('main')).toContainText('noted heron')
    expect(machine.model.conversationFor('remember heron')).toContain('noted walrus')
    await window.banner.getByRole('button', { name: 'Dismiss' }).click()
    await expect.poll(onDesktop).toEqual(before)

    await window.palette('Phone and browser')
    await window.button('Revoke').click()
    await expect(page.getByText('This device is no longer paired')).toBeVisible()
    await inspectView({ page }, 'unpaired')
  })
}

test('a phone loads no terminal at first, and then has changes, a terminal and tasks, and opens offline @long', async ({
  browsers,
  machine,
  reprise,
}) => {
  await reprise.start()
  const shell = await reprise.open(undefined, { name: 'Tools', size: { cols: 100, rows: 30 } })
  writeFileSync(join(machine.project, 'README.md'), '# Edited\n')
  const page = await browsers.pair(PHONE)
  const loaded = await page.evaluate(() =>
    Promise.all(
      performance
        .getEntriesByType('resource')
        .filter(({ name }) => name.endsWith('.js'))
        .map(async ({ name }) => (await fetch(name)).text()),
    ),
  )
  expect(loaded.filter((code) => code.includes('xterm-rows'))).toEqual([])
  const session = await page.context().newCDPSession(page)
  const { installabilityErrors } = await session.send('Page.getInstallabilityErrors')
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([])

  await button(page, 'Panes').click()
  await inspectView({ page }, 'panes')
  await page.getByRole('button', { name: /Tools/ }).click()
  const type = async (line: string) => {
    await page.locator('.xterm-helper-textarea').focus()
    await page.keyboard.type(line)
    await button(page, 'Enter').tap()
  }
  await expect(page.locator('.xterm-rows')).toContainText('project')
  await type('stty size; sleep 600')
  await reprise.untilText(shell, '30 100')
  await button(page, 'Ctrl').tap()
  await page.keyboard.type('c')
  await type('echo $((6*7))')
  await expect(page.locator('.xterm-rows')).toContainText('42')
  await inspectView({ page }, 'terminal')
  await button(page, 'Changes').click()
  await expect(page.getByRole('region', { name: 'Changes' })).toContainText('# Edited')
  await inspectView({ page }, 'changes')

  await button(page, 'Back').click()
  await button(page, 'New task').click()
  await page.getByLabel('Prompt').fill('remember lynx')
  await page.getByLabel('Agent').selectOption('Claude Code')
  await inspectView({ page }, 'task')
  await button(page, 'Start task').click()
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('noted lynx')

  await page.reload()
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('noted lynx')
  await reprise.powerOff()
  await page.reload()
  await expect(page.getByText('Reprise is out of reach')).toBeVisible()
  await reprise.start()
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('noted lynx')
})

test('with no app at all, a browser opens a folder and types, and lacks what only the app can do @long', async ({
  browsers,
  reprise,
}) => {
  await reprise.start()
  const page = await browsers.pair(DESK)
  await button(page, 'Open folder…').click()
  await page.getByRole('combobox', { name: 'Folder' }).fill('~/project/')
  await button(page, 'Open this folder').click()
  const screen = page.locator('.xterm-rows')
  await expect(screen).toContainText('project')
  await screen.click({ force: true })
  await page.keyboard.type('echo $((6*7)) $(tput lines)\n')
  await expect(screen).toContainText(`42 ${await screen.locator('> div').count()}`)
  await button(page, 'Menu').click()
  await expect(page.getByRole('menuitem', { name: 'Settings' })).toBeVisible()
  await expect(page.getByRole('menuitem', { name: /Quit|New window|settings file/ })).toHaveCount(0)
})

test('a watcher is offered no control that it could not use @long', async ({
  browsers,
  reprise,
}) => {
  await reprise.start()
  await (await Asker.open(reprise, 'claude')).askToRun('touch made')
  const page = await browsers.pair(DESK, 'watch')
  await expect(page.locator('.inbox-entry').getByRole('button')).toHaveText(['Open'])
  await button(page, 'Open').click()
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('touch made')
  await expect(page.getByRole('textbox').or(button(page, 'Allow'))).toHaveCount(0)
})
