// The fixture for tests of the window.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { findProgram } from '../../src/main/platform/programs'
import { test as base, expect, type Reprise } from './reprise'
import { savedScreenOf } from './saved-screen'
import { AppWindow } from './window-driver'

export type { PaneOnScreen } from './window-driver'
export { type AppWindow, expect }

class Desktop {
  readonly windows: AppWindow[] = []

  constructor(private readonly reprise: Reprise) {}

  /** Starts the app, as `reprise [folder]` would. */
  async launch(folder?: string): Promise<AppWindow> {
    const window = await AppWindow.launch(this.reprise.env, folder)
    this.windows.push(window)
    return window
  }

  async powerOff(): Promise<void> {
    // A check waits for agents' last writes, which the next start would rightly report as lost.
    await this.reprise.call('restore.check', {}).catch(() => {})
    await this.reprise.powerOff()
    await Promise.all(this.windows.map((window) => window.exited))
  }

  /** Screens are saved a moment after they change, so a power cut may lose the very last lines. */
  async screenSaved(paneId: string, text: string): Promise<void> {
    await expect.poll(() => savedScreenOf(this.reprise, paneId)).toContain(text)
  }
}

export const test = base.extend<{ desktop: Desktop }, { display: string | undefined }>({
  // On one display, the workers' windows would take each other's focus, pointer and clipboard.
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      if (!findProgram('Xvfb', process.env, '/')) return use(process.env.DISPLAY)
      const server = spawn(
        'Xvfb',
        ['-displayfd', '1', '-noreset', '-screen', '0', '1920x1200x24'],
        {
          stdio: ['ignore', 'pipe', 'ignore'],
        },
      )
      const [number] = await once(createInterface(server.stdout), 'line')
      await use(`:${number}`)
      server.kill()
    },
    { scope: 'worker' },
  ],
  desktop: async ({ reprise, display }, use, testInfo) => {
    process.env.DISPLAY = display
    const desktop = new Desktop(reprise)
    await use(desktop)
    if (testInfo.status !== testInfo.expectedStatus) {
      const picture = { path: testInfo.outputPath('window.png'), timeout: 5000 }
      // The failure may be that there is no window.
      await desktop.windows
        .at(-1)
        ?.page.screenshot(picture)
        .catch(() => {})
    }
    expect(desktop.windows.flatMap((window) => window.errors)).toEqual([])
  },
})
