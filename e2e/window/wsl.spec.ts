// A WSL distribution in the window, behind a stand-in wsl.exe.
import { mergeTests } from '@playwright/test'
import { expect, test as windowTest } from '../support/window'
import { openProject } from '../support/window-remote'
import { test as wslTest } from '../support/wsl'

const test = mergeTests(wslTest, windowTest)

test('a distribution is offered, and opens a folder @long', async ({ desktop, wsl }, testInfo) => {
  test.slow()
  wsl.register({ names: ['Ubuntu-24.04', 'Debian'] })
  const window = await desktop.launch()
  const { page } = window
  await window.button('Connect over SSH…').click()
  const option = page.getByRole('option', { name: 'Ubuntu-24.04 WSL distribution' })
  await expect(option).toBeVisible()
  await page.screenshot({ path: testInfo.outputPath('dialog.png'), animations: 'disabled' })
  await option.click()
  await expect(window.dialog).toContainText('WSL may shut this distribution down', {
    timeout: 90_000,
  })
  await openProject(window)
  await expect(page.locator('.status-bar')).toContainText('Ubuntu-24.04:~/project')
})
