// The page for a phone, by touch.
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { Asker } from '../support/asking'
import { button, DESK, expect, PHONE, test } from '../support/browser'

async function showPane(page: Page, pane: string): Promise<void> {
  await page.goto(new URL(`#pane=${pane}`, page.url()).href)
}

async function swipe(page: Page, right: number, down: number): Promise<void> {
  const devTools = await page.context().newCDPSession(page)
  const at = (part: number) => [{ x: 300 + right * part, y: 130 + down * part }]
  await devTools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) })
  for (const part of [0.25, 0.5, 0.75, 1])
    await devTools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(part) })
  await devTools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] })
}

test('a finger reaches all of a large terminal and types there, and Fit ends out of sight @long', async ({
  browsers,
  reprise,
}) => {
  await reprise.start()
  const shell = await reprise.open(undefined, { size: { cols: 120, rows: 50 } })
  const page = await browsers.pair({ ...PHONE, viewport: { width: 390, height: 420 } })
  await showPane(page, shell)
  const rows = page.locator('.xterm-rows > div')
  await expect(rows.filter({ hasText: 'project' })).toBeInViewport()

  await page.touchscreen.tap(100, 200)
  await page.keyboard.type('seq 200; printf "%110s\\e[1m%s\\e[m\\n" "" $((6*7))x\n')
  const farRight = rows.getByText('42x', { exact: true })
  await expect(farRight).toBeAttached()
  await expect(farRight).not.toBeInViewport()
  for (const _ of [1, 2]) await swipe(page, -280, 0)
  await expect(farRight).toBeInViewport()

  const top = Number(await rows.first().innerText())
  await expect(rows.first()).not.toBeInViewport()
  for (const _ of [1, 2, 3]) await swipe(page, 0, 230)
  await expect(rows.first()).toBeInViewport()
  await swipe(page, 0, 230)
  await expect.poll(async () => Number(await rows.first().innerText())).toBeLessThan(top)

  const fit = button(page, 'Fit the pane to this screen')
  await fit.tap()
  await expect(fit).toHaveAttribute('aria-pressed', 'true')
  await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true })
    document.dispatchEvent(new Event('visibilitychange'))
  })
  await expect(fit).toHaveAttribute('aria-pressed', 'false')
})

test('a reply has lines, waits while offline, and arrives once after a frozen link @long', async ({
  browsers,
  machine,
  reprise,
}) => {
  const pid = await reprise.start()
  const { pane } = await Asker.open(reprise, 'claude')
  const page = await browsers.pair(PHONE, 'reply')
  await showPane(page, pane)
  await page.getByLabel('Reply').tap()
  await page.keyboard.type('first line\nremember otter')
  await expect(page.getByLabel('Reply')).toHaveValue('first line\nremember otter')

  await reprise.json('web', 'stop')
  await expect(page.getByText('This is kept')).toBeVisible()
  await expect(button(page, 'Send')).toBeDisabled()
  await showPane(page, 'p_later')
  await expect(page.getByText('There is no news of that pane')).toBeVisible()
  await page.goBack()
  await reprise.json('web', 'start')
  await expect(button(page, 'Send')).toBeEnabled()

  process.kill(pid, 'SIGSTOP')
  await button(page, 'Send').tap()
  await expect(page.getByText('it cannot arrive twice')).toBeVisible()
  process.kill(pid, 'SIGCONT')
  await button(page, 'Send').tap()
  await expect(page.getByLabel('Reply')).toHaveValue('')
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('noted otter')
  await reprise.until(pane, { status: 'idle', turnsEnded: 1 })
  expect(await reprise.call('pane.queue', { pane })).toEqual([])
  expect(machine.model.requestFor('remember otter')?.prompt).toContain('first line\nremember')
})

test('a used link says so on a paired browser, and pairing again reaches its other tabs @long', async ({
  browsers,
  reprise,
}) => {
  await reprise.start()
  const page = await browsers.pair(DESK)
  const other = await page.context().newPage()
  const { url } = await reprise.json('web', 'pair', '--role', 'watch')
  await other.goto(url)
  for (const tab of [page, other]) await expect(tab.locator('.phone-screens')).toBeVisible()
  await other.goto(url)
  await expect(other.getByText('This device stays paired as it was')).toBeVisible()
  expect(await reprise.json('web', 'devices')).toMatchObject([{ role: 'watch' }])
})

test('a file too long for its dialog can be allowed, and a limit stays in view once seen @long', async ({
  browsers,
  machine,
  reprise,
}) => {
  await reprise.start()
  const asker = await Asker.open(reprise, 'claude')
  const page = await browsers.pair(PHONE, 'reply')
  const content = Array.from({ length: 80 }, (_, line) => `line ${line}`).join('\n')
  await asker.askFor(['Write', { file_path: join(machine.project, 'notes.txt'), content }])
  await reprise.untilText(asker.pane, 'more lines')
  await showPane(page, asker.pane)
  await button(page, 'Allow').tap()
  await expect.poll(() => asker.has('notes.txt')).toBe(true)

  await reprise.untilStatus(asker.pane, 'idle')
  const codex = await Asker.open(reprise, 'codex')
  await showPane(page, codex.pane)
  await expect(page.getByText('Codex · ')).toBeVisible()
  const limit = machine.model.limit({ kind: 'plan', resetsAt: Date.now() + 3_600_000 })
  await page.getByLabel('Reply').fill('remember otter')
  await button(page, 'Send').tap()
  await reprise.until(codex.pane, { lastTurn: { outcome: 'failed' }, attention: null })
  await expect(page.getByText('The limit resets at')).toBeVisible()
  limit.lift()
  await button(page, 'Continue now').tap()
  await reprise.until(codex.pane, { lastTurn: { outcome: 'finished' } })
  await expect(page.getByText('The limit resets at')).toBeHidden()
})
