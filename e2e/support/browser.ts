// The fixture for tests in a real Chromium.
import { type BrowserContextOptions, chromium, type Page } from '@playwright/test'
import { findProgram } from '../../src/main/platform/programs'
import { test as base, expect } from './window'

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true }
export const DESK = { viewport: { width: 1440, height: 900 } }

interface Browsers {
  /** A browser of its own, with nothing stored. */
  open(size: BrowserContextOptions): Promise<Page>
  /** The same, once it has opened a pairing link. Browsers are served from then on. */
  pair(size: BrowserContextOptions, role?: string): Promise<Page>
}

export const test = base.extend<{ browsers: Browsers; hasWindow: boolean }>({
  /** An option for `test.use`: Chromium opens a window on the app's display. */
  hasWindow: [false, { option: true }],
  browsers: async ({ reprise, display, hasWindow }, use, testInfo) => {
    const executablePath = findProgram('chromium', process.env, '/')
    if (!executablePath) throw new Error('There is no chromium on the PATH.')
    // A power cut ends every process with the machine's home, and a phone is not among them.
    const env = {
      PATH: process.env.PATH,
      DISPLAY: display,
      HOME: testInfo.outputPath('browser-home'),
    }
    // With no WebGL a terminal is drawn as rows of text, which a test can read.
    const browser = await chromium.launch({
      executablePath,
      env,
      headless: !hasWindow,
      args: ['--disable-3d-apis'],
    })
    const errors: string[] = []
    const open: Browsers['open'] = async (size) => {
      const context = await browser.newContext(size)
      context.on('weberror', (error) => errors.push(String(error.error().stack)))
      context.on('console', (message) => {
        if (message.text().includes('Content Security Policy')) errors.push(message.text())
      })
      return context.newPage()
    }
    await use({
      open,
      async pair(size, role = 'everything') {
        if (!(await reprise.call('web.status', {})).isOn)
          await reprise.json('web', 'start', '--port', '0')
        const page = await open(size)
        await page.goto((await reprise.json('web', 'pair', '--role', role)).url)
        await expect(page.locator('.phone-screens, .workbench')).toBeVisible()
        return page
      },
    })
    if (testInfo.status !== testInfo.expectedStatus)
      for (const [index, page] of browser
        .contexts()
        .flatMap((context) => context.pages())
        .entries())
        await page
          .screenshot({ path: testInfo.outputPath(`browser-${index}.png`), timeout: 5000 })
          .catch(() => {})
    await browser.close()
    expect(errors).toEqual([])
  },
})

export const button = (page: Pick<Page, 'getByRole'>, name: string) =>
  page.getByRole('button', { name, exact: true })

export { expect }
