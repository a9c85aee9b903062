import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspectView } from '../support/accessibility'
import { textOf } from '../support/files'
import { expect, test } from '../support/window'

test('the dialog changes settings at once, and keeps what the user wrote in the file', async ({
  desktop,
  machine,
  reprise,
}) => {
  reprise.writeSettings({})
  writeFileSync(reprise.paths.settingsFile, '\uFEFF{\r\n  // mine\r\n  "fontSize": 12,\r\n}\r\n')
  const window = await desktop.launch(machine.project)
  const { page } = window
  const pane = await window.focusedPane()
  const enter = async (label: string, text: string) => {
    await page.getByRole('textbox', { name: label }).fill(text)
    await page.keyboard.press('Enter')
  }
  const goTo = async (name: string) => {
    await page.getByRole('tab', { name, exact: true }).click()
    await inspectView(window, name)
  }
  await window.shortcut('app.settings')
  await enter('Text size', '900')
  await expect(window.dialog.getByRole('alert')).toContainText('fontSize')
  await enter('Text size', '17')
  await expect(pane.screen).toHaveCSS('font-size', '17px')
  await enter('Font', 'DejaVu Sans Mono')
  await expect(pane.screen).toHaveCSS('font-family', /^"DejaVu Sans Mono"/)
  await enter('Shell', 'fish')
  await goTo('Terminal')

  await goTo('Sessions')
  const entry = join(machine.home, '.config/autostart/reprise.desktop')
  await page.getByLabel('Start at login').click()
  await expect.poll(() => textOf(entry)).toMatch(/^Exec=.*electron/m)
  await expect(page.getByLabel('Start at login')).toBeChecked()
  await page.getByLabel('Start at login').click()
  await expect.poll(() => existsSync(entry)).toBe(false)

  await goTo('Commands')
  await enter('Claude Code', 'claude --model claude-sonnet-4-5')
  await goTo('Keys')
  await window.dialog.locator('[aria-description="New tab"]').click()
  await page.keyboard.press('Alt+t')
  await page.getByLabel('Menu bar').click()
  const newTabItem = () =>
    window.app.evaluate(
      ({ Menu }) =>
        Menu.getApplicationMenu()
          ?.items.flatMap(({ submenu }) => submenu?.items ?? [])
          .find(({ label }) => label === 'New tab')?.accelerator,
    )
  await expect.poll(newTabItem).toBe('Alt+T')
  await page.getByRole('tab', { name: 'Terminal' }).click()
  await page.getByLabel('Theme').selectOption('Light')
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light')
  await page.keyboard.press('Escape')

  const fish = await window.paneFrom(() => page.keyboard.press('Alt+t'))
  await expect(fish.screen).toContainText('Welcome to fish')
  await (await window.splitWith(fish, 'right', 'claude')).tell('otter')
  expect(machine.model.requestFor('remember otter')?.model).toBe('claude-sonnet-4-5')
  const saved = readFileSync(reprise.paths.settingsFile, 'utf8')
  expect(saved).toMatch(/^\uFEFF\{\r\n {2}\/\/ mine\r\n {2}"fontSize": 17,/)
  const schema = JSON.parse(textOf(join(reprise.paths.settingsFile, '../settings.schema.json')))
  expect(schema.properties.theme.enum).toContain('dark')
})

test('a broken file keeps the last good values, names the line, and is left alone', async ({
  desktop,
  machine,
  reprise,
}) => {
  reprise.writeSettings({ fontSize: 15 })
  let window = await desktop.launch(machine.project)
  const { id } = await window.focusedPane()
  reprise.writeSettings({ fontSize: 19 })
  await expect(window.pane(id).screen).toHaveCSS('font-size', '19px')

  const broken = '{\n  "theme": "dark"\n  "fontSize" 11\n}\n'
  writeFileSync(reprise.paths.settingsFile, broken)
  await expect(window.page.getByText(/line 3/)).toBeVisible()
  await window.quit()
  window = await desktop.launch()
  await expect(window.page.getByText(/line 3/)).toBeVisible()
  await expect(window.pane(id).screen).toHaveCSS('font-size', '19px')
  await window.shortcut('app.settings')
  await window.page.getByLabel('Theme').selectOption('Light')
  await expect(window.dialog.getByRole('alert')).toContainText('was left as it is')
  expect(readFileSync(reprise.paths.settingsFile, 'utf8')).toBe(broken)
})

test('agents can run on after Quit, and the window comes back where it was', async ({
  desktop,
  machine,
  reprise,
}) => {
  let window = await desktop.launch(machine.project)
  const { id } = await window.splitWith(await window.focusedPane(), 'right', 'claude')
  await reprise.remember(id, 'otter')
  await window.resize(1010, 710)
  await window.shortcut('app.settings')
  await window.page.getByRole('tab', { name: 'Sessions' }).click()
  await window.page.getByLabel('Keep agents running').click()
  await expect(window.page.getByLabel('Keep agents running')).toBeChecked()
  await window.quit()
  const { pid } = await reprise.untilRestore(id, 'confirmed')

  window = await desktop.launch()
  await window.pane(id).expectResumed('claude')
  expect(await window.page.evaluate(() => [innerWidth, innerHeight])).toEqual([1010, 710])
  await window.quit()
  expect(await reprise.recall(id)).toContain('remember otter')
  expect(await reprise.pane(id)).toMatchObject({ pid })
})
