// The page in a browser, against the app.
import { setTimeout as delay } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { DESK, PHONE, test } from '../e2e/support/browser'
import { echoTimes } from './support/app-under-test'
import { interleaved, quantile, report, reportRatio, short } from './support/figures'

test.use({ hasWindow: true })

test('echo in a local browser', async ({ browsers, desktop, machine }) => {
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  await window.resize(DESK.viewport.width, DESK.viewport.height)
  const page = await browsers.pair(DESK)
  const second = await window.paneFrom(() => window.shortcut('tab.new'))
  const echoIn = (typedIn: Page) => async () => {
    await typedIn.bringToFront()
    await typedIn.locator('.pane:visible .xterm-helper-textarea').focus()
    await delay(1000)
    return quantile(await echoTimes(typedIn), 0.95)
  }
  await second.expectFocused()
  const [inBrowser, inApp] = await interleaved(echoIn(page), echoIn(window.page))
  reportRatio('echo p95, against the app', inBrowser, inApp, 'ms')
})

test("a phone's first screen", async ({ browsers, reprise }) => {
  await reprise.start()
  await reprise.remember(await reprise.open(undefined, { agent: 'claude' }), 'walrus')
  const page = await browsers.pair({ ...PHONE, serviceWorkers: 'block' })
  await page.getByText('noted walrus').waitFor()
  await page.waitForLoadState('networkidle')
  const sizes = await page.evaluate(() =>
    performance.getEntries().map(({ encodedBodySize = 0 }) => encodedBodySize),
  )
  report(
    'all that it loads, as sent, fonts included',
    `${short(sizes.reduce((sum, size) => sum + size) / 1000)} kB`,
  )
})
