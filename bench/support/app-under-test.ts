// An Electron app, started as a user starts it and watched from outside.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { chromium, type Page } from '@playwright/test'
import { checkout } from '../../e2e/support/reprise'
import { seeded } from './figures'

const KEYS = 100

export async function startApp(args: string[], env: Record<string, string>): Promise<Page> {
  const runtime = JSON.parse(readFileSync(join(checkout, 'out/runtime.json'), 'utf8'))
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const flags = [...runtime.args, ...asRoot, '--disable-3d-apis', '--remote-debugging-port=0']
  const { DISPLAY, XAUTHORITY } = process.env
  const app = spawn(runtime.path, [...flags, ...args], {
    env: { ...env, DISPLAY, XAUTHORITY },
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  for await (const line of createInterface(app.stderr)) {
    const [address] = /ws:\/\/\S+/.exec(line) ?? []
    if (!address) continue
    setImmediate(() => app.stderr.resume())
    const [context] = (await chromium.connectOverCDP(address)).contexts()
    return context.pages()[0] ?? context.waitForEvent('page')
  }
  throw new Error('The app ended as it started.')
}

/** Waits until each text is on the screen of at least that many terminals. */
export async function untilShown(
  page: Page,
  wanted: Record<string, number>,
  within = '.xterm-rows',
): Promise<void> {
  await page.waitForFunction(
    ({ counts, selector }) => {
      const screens = [...document.querySelectorAll(selector)].map((rows) =>
        rows.textContent.replaceAll('\u00a0', ' '),
      )
      return Object.entries(counts).every(
        ([text, count]) => screens.filter((screen) => screen.includes(text)).length >= count,
      )
    },
    { counts: wanted, selector: within },
    { polling: 20, timeout: 60_000 },
  )
}

export async function run(page: Page, command: string): Promise<void> {
  await page.keyboard.insertText(command)
  await page.keyboard.press('Enter')
}

/** Milliseconds from each keydown to its character being in the focused terminal's rows. */
export async function echoTimes(page: Page): Promise<number[]> {
  const recorded = await page.evaluateHandle(() => {
    const rows = document.activeElement?.closest('.xterm')?.querySelector('.xterm-rows') as Element
    const [pressed, times]: number[][] = [[], []]
    addEventListener('keydown', ({ timeStamp }) => pressed.push(timeStamp), { capture: true })
    new MutationObserver(() => {
      const shown = rows.textContent.split('%').length - 1
      while (times.length < shown) times.push(performance.now() - pressed[times.length])
    }).observe(rows, { childList: true, subtree: true })
    return times
  })
  const random = seeded(1)
  for (let key = 0; key < KEYS; key++) {
    await page.keyboard.press('%')
    await delay(40 + 40 * random())
  }
  await page.waitForFunction(([times, count]) => times.length === count, [recorded, KEYS] as const)
  const times = await recorded.jsonValue()
  await page.keyboard.press('Control+U')
  return times.slice(0, KEYS)
}
