// The real app on a scratch machine, driven as a user would drive it.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import {
  _electron,
  type ElectronApplication,
  expect,
  type Locator,
  type Page,
} from '@playwright/test'
import { COMMANDS, type CommandId } from '../../src/shared/window/commands'
import { type CoreAgent, DRIVERS } from './agent-driver'
import { READY_TEXT } from './machine'
import { checkout } from './reprise'

const isMac = process.platform === 'darwin'
/** In pixels: room for a pane's margins, its scrollbar and a part of a cell. */
const MAX_SPARE_WIDTH = 60

function launchOptions(env: Record<string, string>, folder?: string) {
  const runtime = JSON.parse(readFileSync(`${checkout}/out/runtime.json`, 'utf8'))
  const { DISPLAY, XAUTHORITY } = process.env
  return {
    executablePath: runtime.path as string,
    // Without WebGL the terminals' text is in the page, where a test can read it.
    args: [...runtime.args, '--disable-3d-apis', checkout, ...(folder ? [`--open=${folder}`] : [])],
    env: { ...env, ...(DISPLAY && { DISPLAY }), ...(XAUTHORITY && { XAUTHORITY }) },
  }
}

export class PaneOnScreen {
  readonly element: Locator
  /** The visible rows of its terminal. */
  readonly screen: Locator
  readonly header: Locator
  readonly panel: Locator
  readonly offlineNote: Locator
  readonly queueStrip: Locator

  constructor(
    private readonly page: Page,
    readonly id: string,
  ) {
    this.element = page.locator(`.pane[data-pane="${id}"]`)
    this.screen = this.element.locator('.xterm-rows')
    this.header = this.element.locator('.pane-header')
    this.panel = this.element.getByRole('complementary', { name: 'Restore' })
    this.queueStrip = this.element.getByRole('complementary', { name: 'Queue' })
    this.offlineNote = this.element.getByRole('complementary', { name: 'Offline' })
  }

  async rows(): Promise<string[]> {
    const rows = await this.screen.locator('> div').allTextContents()
    return rows.map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
  }

  /** Drags a file in from outside the window. */
  async drop(file: string): Promise<void> {
    const { x, y, width, height } = await this.box()
    const data = { items: [], files: [file], dragOperationsMask: 1 }
    const drag = { x: x + width / 2, y: y + height / 2, data }
    const devTools = await this.page.context().newCDPSession(this.page)
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devTools.send('Input.dispatchDragEvent', { type, ...drag })
    }
    await devTools.detach()
  }

  async expectFocused(): Promise<void> {
    await expect(this.element).toHaveAttribute('aria-current', 'true')
    await expect(this.element.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
  }

  async focus(): Promise<void> {
    await this.header.locator('.pane-agent').click()
    await this.expectFocused()
  }

  async run(command: string): Promise<void> {
    await this.focus()
    await this.page.keyboard.type(command)
    await this.page.keyboard.press('Enter')
  }

  async paste(text: string): Promise<void> {
    await this.element.getByRole('textbox').evaluate((input, pasted) => {
      const clipboardData = new DataTransfer()
      clipboardData.setData('text/plain', pasted)
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
    }, text)
  }

  /** The middle of the first cell of `text`. */
  async pointAt(text: string): Promise<[number, number]> {
    // The row is found and measured in one step, since a redraw gives rows other text.
    const point = await this.page.waitForFunction(
      ([id, wanted]) => {
        const rows = document.querySelectorAll(`.pane[data-pane="${id}"] .xterm-rows > div`)
        const row = [...rows].findLast(({ textContent }) => textContent.includes(wanted))
        if (!row) return null
        let offset = row.textContent.indexOf(wanted)
        for (const { firstChild, textContent } of row.children) {
          if (firstChild && offset < textContent.length) {
            const range = new Range()
            range.setStart(firstChild, offset)
            range.setEnd(firstChild, offset + 1)
            const { x, y, width, height } = range.getBoundingClientRect()
            return [x + width / 2, y + height / 2]
          }
          offset -= textContent.length
        }
        return null
      },
      [this.id, text],
    )
    return (await point.jsonValue()) as [number, number]
  }

  /** Waits until the terminal has taken the pane's width, which it does a moment after a change. */
  async expectFitted(): Promise<void> {
    await expect(async () => {
      const spare = (await this.box()).width - Number((await this.screen.boundingBox())?.width)
      expect(spare).toBeGreaterThanOrEqual(0)
      expect(spare).toBeLessThan(MAX_SPARE_WIDTH)
    }).toPass({ timeout: 60_000 })
  }

  /** Submits a prompt to the pane's agent. */
  async say(text: string): Promise<void> {
    await this.focus()
    // As a paste, since agents take an Enter that follows very fast typing for a line break.
    await this.paste(text)
    await expect(this.screen).toContainText(text)
    await this.page.keyboard.press('Enter')
  }

  /** Waits for the end of the turn too. */
  async tell(word: string): Promise<void> {
    await this.say(`remember ${word}`)
    await expect(this.screen).toContainText(`noted ${word}`)
    await expect(this.header).toContainText('Idle')
  }

  /** The saved screen also looks ready, so the agent's own status has to say so first. */
  async expectResumed(agent: CoreAgent): Promise<void> {
    await expect(this.header).toContainText('Idle')
    await expect(this.screen).toContainText(READY_TEXT[agent])
  }

  async press(button: string): Promise<void> {
    await this.header.hover()
    await this.header.getByRole('button', { name: button }).click()
  }

  async box(): Promise<{ x: number; y: number; width: number; height: number }> {
    const box = await this.element.boundingBox()
    if (!box) throw new Error(`Pane ${this.id} is not on screen.`)
    return box
  }
}

/**
 * Runs in the app. The inspector may run an `evaluate` in the middle of other code, and holds the
 * promise of its result weakly until that code ends. A collection in between would fail the call.
 */
function keepLatestPromises(): void {
  const latest = new Array(20_000)
  let count = 0
  process.getBuiltinModule('node:v8').promiseHooks.onInit((promise) => {
    latest[count++ % latest.length] = promise
  })
}

export class AppWindow {
  readonly process: ChildProcess
  /** Settles with the exit code. */
  readonly exited: Promise<number | null>
  /** Uncaught exceptions in the page. */
  readonly errors: string[] = []
  page!: Page

  private constructor(
    readonly app: ElectronApplication,
    private readonly env: Record<string, string>,
  ) {
    this.process = app.process()
    this.exited = once(this.process, 'exit').then(([code]) => code)
    app.context().on('weberror', (error) => this.errors.push(String(error.error().stack)))
  }

  static async launch(env: Record<string, string>, folder?: string): Promise<AppWindow> {
    const window = new AppWindow(await _electron.launch(launchOptions(env, folder)), env)
    await window.app.evaluate(keepLatestPromises)
    window.page = await window.app.firstWindow()
    return window
  }

  get isRunning(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null
  }

  get banner(): Locator {
    return this.page.getByRole('region', { name: 'Restore summary' })
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog')
  }

  get inboxEntries(): Locator {
    return this.page.locator('.inbox-entry')
  }

  inboxEntry(paneId: string): Locator {
    return this.page.locator(`.inbox-entry[data-pane="${paneId}"]`)
  }

  /** Waits until this text is among the unsent prompts on the disk. */
  async draftSaved(text: string): Promise<void> {
    const stored = () =>
      this.page.evaluate(
        () =>
          new Promise((resolve) => {
            const opening = indexedDB.open('drafts')
            opening.onsuccess = () => {
              const all = opening.result.transaction('drafts').objectStore('drafts').getAll()
              all.onsuccess = () => resolve(all.result.map((draft) => draft.text))
            }
          }),
      )
    await expect.poll(stored).toContain(text)
  }

  get visiblePanes(): Locator {
    return this.page.locator('.pane:visible')
  }

  pane(id: string): PaneOnScreen {
    return new PaneOnScreen(this.page, id)
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }

  /** Picks an item of the open menu by the start of its label. */
  async pick(label: string): Promise<void> {
    await this.page.getByRole('menuitem', { name: new RegExp(`^${label}`) }).click()
  }

  async shortcut(command: CommandId): Promise<void> {
    const { code, extra } = COMMANDS[command].shortcut ?? {}
    const [prefix, extraKey] = isMac ? ['Meta', 'Shift'] : ['Control+Shift', 'Alt']
    await this.page.keyboard.press([prefix, ...(extra ? [extraKey] : []), code].join('+'))
  }

  /** The focused pane, which must be none of `except`. */
  async focusedPane(except: string[] = []): Promise<PaneOnScreen> {
    const others = except.map((id) => `:not([data-pane="${id}"])`).join('')
    const focused = this.page.locator(`.pane[data-pane][aria-current="true"]${others}`)
    const pane = this.pane(String(await focused.getAttribute('data-pane')))
    await pane.expectFocused()
    return pane
  }

  /** The pane that `action` opens. */
  async paneFrom(action: () => Promise<unknown>): Promise<PaneOnScreen> {
    const before = await this.page
      .locator('.pane')
      .evaluateAll((panes) => panes.map((pane) => String(pane.getAttribute('data-pane'))))
    await action()
    return this.focusedPane(before)
  }

  /** Splits with the pane's own button, and waits until the agent takes prompts. */
  async splitWith(
    from: PaneOnScreen,
    side: 'right' | 'down',
    agent: CoreAgent,
  ): Promise<PaneOnScreen> {
    const pane = await this.paneFrom(async () => {
      await from.press(`Split ${side}`)
      await this.pick(DRIVERS[agent].menuLabel)
    })
    await expect(pane.screen).toContainText(READY_TEXT[agent])
    return pane
  }

  /** Picks the palette's best match. */
  async palette(text: string): Promise<void> {
    await this.shortcut('app.palette')
    await this.page.getByRole('combobox', { name: 'Go to anything' }).fill(text)
    await expect(this.page.getByRole('option').first()).toContainText(text, { ignoreCase: true })
    await this.page.keyboard.press('Enter')
  }

  /** Stands in for the desktop's notification service. */
  async watchNotifications() {
    const shown = await this.app.evaluateHandle(({ Notification }) => {
      const all: Electron.Notification[] = []
      Notification.prototype.show = function () {
        all.push(this)
      }
      return all
    })
    return {
      texts: () => shown.evaluate((all) => all.map(({ title, body }) => `${title}: ${body}`)),
      clickLast: () => shown.evaluate((all) => void all.at(-1)?.emit('click')),
    }
  }

  /** Stands in for the system's folder dialog, which a test cannot click. */
  async willPickFolder(folder: string): Promise<void> {
    await this.app.evaluate(({ dialog }, picked) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] })
    }, folder)
  }

  async copyText(text: string): Promise<void> {
    await this.app.evaluate(({ clipboard }, copied) => clipboard.writeText(copied), text)
  }

  async copyImage(png: Buffer): Promise<void> {
    await this.app.evaluate(async ({ clipboard, nativeImage, ClipboardItem }, base64) => {
      const bytes = Buffer.from(base64, 'base64')
      // Electron 41 has the older clipboard.
      if (!ClipboardItem) return clipboard.writeImage(nativeImage.createFromBuffer(bytes))
      await clipboard.write([new ClipboardItem({ 'image/png': new Blob([bytes]) })])
    }, png.toString('base64'))
  }

  /** A PNG as Chromium encodes it, so that a trip through the clipboard leaves its bytes alone. */
  async pictureOfItself(): Promise<Buffer> {
    const window = await this.app.browserWindow(this.page)
    const png = await window.evaluate(async (own) =>
      (await own.capturePage()).toPNG().toString('base64'),
    )
    return Buffer.from(png, 'base64')
  }

  /** Stands in for the system's browser. @returns a way to read the addresses sent to it */
  async watchBrowser(): Promise<() => Promise<string[]>> {
    const opened = await this.app.evaluateHandle(({ shell }) => {
      const addresses: string[] = []
      shell.openExternal = async (address) => void addresses.push(address)
      return addresses
    })
    return () => opened.jsonValue()
  }

  async resize(width: number, height: number): Promise<void> {
    const window = await this.app.browserWindow(this.page)
    await window.evaluate((own, size) => own.setContentSize(size.width, size.height), {
      width,
      height,
    })
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width)
  }

  /** Clicks a button that ends the page, which may then be gone before the click returns. */
  async clickLast(name: string): Promise<void> {
    const closed = this.page.waitForEvent('close')
    await this.button(name)
      .click()
      .catch(() => closed)
    await closed
  }

  async quit(): Promise<void> {
    await this.app.evaluate(({ app }) => void setImmediate(() => app.quit()))
    expect(await this.exited).toBe(0)
  }

  /** Like the close button of the title bar. */
  async closeWindow(): Promise<void> {
    const closed = this.page.waitForEvent('close')
    await this.app.evaluate(({ BrowserWindow }) => {
      setImmediate(() => BrowserWindow.getAllWindows()[0]?.close())
    })
    await closed
  }

  /** Starts the app a second time, which hands over to this one and exits. */
  async startAgain(folder?: string): Promise<void> {
    const reopened = this.page.isClosed() ? this.app.waitForEvent('window') : this.page
    const { executablePath, args, env } = launchOptions(this.env, folder)
    // As Playwright starts the first, since Chromium's sandbox needs privileges of its own.
    const second = spawn(executablePath, ['--no-sandbox', ...args], { env, stdio: 'ignore' })
    const [code] = await once(second, 'exit')
    expect(code).toBe(0)
    this.page = await reopened
  }
}
