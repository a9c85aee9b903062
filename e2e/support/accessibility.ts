import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { expect, test } from '@playwright/test'
import type { AppWindow } from './window-driver'

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')
// What programs print, and in which colours, is theirs.
const SCAN = `axe.run({ exclude: ['.xterm-rows'] }, { resultTypes: ['violations'] })`

/** Scans what is on screen with axe in both themes, and leaves a picture of each in the results. */
export async function inspectView({ page }: Pick<AppWindow, 'page'>, name: string): Promise<void> {
  if (await page.evaluate('!window.axe')) await page.evaluate(AXE)
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    const path = test.info().outputPath(`${name}-${colorScheme}.png`)
    await page.screenshot({ path, animations: 'disabled' })
    const { violations } = await page.evaluate<import('axe-core').AxeResults>(SCAN)
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
    expect.soft(serious, `${name}, ${colorScheme}`).toEqual([])
  }
}

/** As `inspectView`, in the smallest and the largest window that are checked. */
export async function inspectBothSizes(window: AppWindow, name: string): Promise<void> {
  await window.resize(1920, 1080)
  await inspectView(window, `${name}-large`)
  await window.resize(900, 600)
  await inspectView(window, `${name}-small`)
}
