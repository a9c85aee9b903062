import { join } from 'node:path'
import { BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, nativeTheme } from 'electron'
import type { AppEvent } from '../../shared/window/bridge'
import type { Log } from '../base/log'
import { desktop } from '../platform/desktop'
import { bundlePaths } from './bundle-paths'
import type { HostLink } from './host-link'
import { offerEditMenu } from './menu-bar'
import { PageRelay } from './page-relay'
import { PAGE_URL } from './page-security'
import { lastBounds, rememberBounds } from './window-bounds'

/** A page that dies sooner than this after its last death would only die again. */
const MIN_RELOAD_INTERVAL_MS = 10_000

export interface OpenWindow {
  window: BrowserWindow
  relay: PageRelay
}

function createWindow(): BrowserWindow {
  const { maximized, ...bounds } = lastBounds()
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 640,
    minHeight: 420,
    title: 'Reprise',
    icon: join(bundlePaths.icons, 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#17181c' : '#f3f3f1',
    titleBarStyle: desktop.isMac ? 'hiddenInset' : 'default',
    webPreferences: {
      preload: bundlePaths.preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  if (maximized) window.maximize()
  rememberBounds(window)
  return window
}

/** The host holds all state, so a page that died can simply be loaded again. */
function reloadAfterCrash(window: BrowserWindow): void {
  let lastCrash = 0
  window.webContents.on('render-process-gone', () => {
    if (window.isDestroyed()) return
    if (Date.now() - lastCrash < MIN_RELOAD_INTERVAL_MS) window.close()
    // Not from within the event, where a reload crashes Electron itself.
    else setImmediate(() => window.isDestroyed() || window.webContents.reload())
    lastCrash = Date.now()
  })
}

/** The app's one window, which may be closed and opened again while the host runs on. */
export class MainWindow {
  private current: OpenWindow | null = null

  constructor(
    private readonly link: HostLink,
    private readonly log: Log,
    private readonly onClosed: () => void,
  ) {}

  get isOpen(): boolean {
    return this.current !== null
  }

  get isFocused(): boolean {
    return this.current?.window.isFocused() ?? false
  }

  /** Brings the window to the front, opening it if need be, and passes `event` to its page. */
  show(event?: AppEvent): void {
    this.current ??= this.open()
    const { window, relay } = this.current
    if (window.isMinimized()) window.restore()
    window.show()
    window.focus()
    if (event) relay.tell(event)
  }

  /** Passes `event` to the page, and leaves the window where it is. False when it is closed. */
  tell(event: AppEvent): boolean {
    this.current?.relay.tell(event)
    return this.isOpen
  }

  close(): void {
    this.current?.window.close()
  }

  /** Null unless the message came from the top frame of our own page. */
  senderOf({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent): OpenWindow | null {
    if (!this.current || this.current.window.isDestroyed()) return null
    const isOurPage =
      sender === this.current.window.webContents &&
      senderFrame?.parent === null &&
      senderFrame.url === PAGE_URL
    return isOurPage ? this.current : null
  }

  private open(): OpenWindow {
    const window = createWindow()
    const relay = new PageRelay(window.webContents, this.link)
    reloadAfterCrash(window)
    offerEditMenu(window.webContents)
    window.on('closed', () => {
      this.current = null
      this.onClosed()
    })
    window.loadURL(PAGE_URL).catch((error) => this.log(`The page did not load: ${error}`))
    window.webContents.on('render-process-gone', (_event, { reason }) =>
      this.log(`The page ended: ${reason}`),
    )
    return { window, relay }
  }
}
