import { join } from 'node:path'
import { BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent, nativeTheme } from 'electron'
import type { PaneId } from '../../shared/protocol/pane'
import { focusedPaneId, type HostState } from '../../shared/protocol/state'
import type { ViewPlace } from '../../shared/protocol/view-place'
import type { AppEvent } from '../../shared/window/bridge'
import type { Log } from '../base/log'
import { desktop } from '../platform/desktop'
import { goToPlace } from '../server/layout/view'
import { bundlePaths } from './bundle-paths'
import type { HostLink } from './host-link'
import { offerEditMenu } from './menu-bar'
import { PageRelay } from './page-relay'
import { PAGE_URL } from './page-security'
import { boundsFor, type SavedWindow, SavedWindows } from './saved-windows'

/** A page that dies sooner than this after its last death would only die again. */
const MIN_RELOAD_INTERVAL_MS = 10_000
/** How far a further window is from the one that it opens over, in pixels. */
const CASCADE = 28

export interface OpenWindow {
  window: BrowserWindow
  relay: PageRelay
  saved: SavedWindow
}

function createWindow({ bounds }: SavedWindow): BrowserWindow {
  const window = new BrowserWindow({
    ...boundsFor(bounds),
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
  if (bounds?.maximized) window.maximize()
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

/** The app's windows, which may be closed and opened again while the host runs on. */
export class Windows {
  /** The one that last had the focus comes last. */
  private open: OpenWindow[] = []
  private readonly saved = new SavedWindows()
  private isQuitting = false

  constructor(
    private readonly link: HostLink,
    private readonly log: Log,
    private readonly onLastClosed: () => void,
  ) {}

  get isOpen(): boolean {
    return this.open.length > 0
  }

  /** The pane that the user is looking at, if a window has the focus. */
  watchedPane({ layout }: HostState): PaneId | undefined {
    const { saved } = this.open.find(({ window }) => window.isFocused()) ?? {}
    return saved && focusedPaneId({ layout: saved.place ? goToPlace(layout, saved.place) : layout })
  }

  /** Brings a window to the front, and passes `event` to its page. With none open, it opens those that were. */
  show(event?: AppEvent): void {
    const { window, relay } = this.open.at(-1) ?? this.reopenAll()
    if (window.isMinimized()) window.restore()
    window.show()
    window.focus()
    if (event) relay.tell(event)
  }

  /** Opens the first window again if that has been closed, or else a further one. */
  add(): void {
    const { first, further } = this.saved
    const saved: SavedWindow = this.open.some((one) => one.saved === first) ? {} : first
    if (saved !== first) further.add(saved)
    // Right on top of the other, it would look as if nothing had happened.
    const behind = this.open.at(-1)?.window.getNormalBounds()
    if (behind && !saved.bounds)
      saved.bounds = { ...behind, x: behind.x + CASCADE, y: behind.y + CASCADE, maximized: false }
    this.openWindow(saved)
    this.saved.saveSoon()
  }

  keepView({ saved }: OpenWindow, place: ViewPlace): void {
    if (saved === this.saved.first) return
    saved.place = place
    this.saved.saveSoon()
  }

  /** Passes `event` to a page, and leaves its window where it is. False when all are closed. */
  tell(event: AppEvent): boolean {
    this.open.at(-1)?.relay.tell(event)
    return this.isOpen
  }

  /** Closes them all. They come back together. */
  putAway(): void {
    for (const { window } of this.open.splice(0)) window.close()
  }

  /** The windows that close from now on come back at the next start. */
  beforeQuit(): Promise<void> {
    this.isQuitting = true
    return this.saved.save()
  }

  /** Null unless the message came from the top frame of one of our own pages. */
  senderOf({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent): OpenWindow | null {
    const isOurPage = senderFrame?.parent === null && senderFrame.url === PAGE_URL
    const from = this.open.find(
      ({ window }) => !window.isDestroyed() && window.webContents === sender,
    )
    return (isOurPage && from) || null
  }

  private reopenAll(): OpenWindow {
    for (const saved of this.saved.further) this.openWindow(saved)
    return this.openWindow(this.saved.first)
  }

  private openWindow(saved: SavedWindow): OpenWindow {
    const window = createWindow(saved)
    const ownView = saved === this.saved.first ? undefined : saved
    const opened = { window, saved, relay: new PageRelay(window.webContents, this.link, ownView) }
    const others = (): OpenWindow[] => this.open.filter((one) => one !== opened)
    this.open.push(opened)
    reloadAfterCrash(window)
    offerEditMenu(window.webContents)
    const noteBounds = (): void => {
      saved.bounds = { ...window.getNormalBounds(), maximized: window.isMaximized() }
      this.saved.saveSoon()
    }
    window
      .on('resize', noteBounds)
      .on('move', noteBounds)
      .on('maximize', noteBounds)
      .on('unmaximize', noteBounds)
    window.on('focus', () => {
      if (this.open.includes(opened)) this.open = [...others(), opened]
    })
    window.on('closed', () => {
      const isByUser = this.open.includes(opened) && !this.isQuitting
      if (isByUser && this.saved.further.delete(saved)) this.saved.saveSoon()
      this.open = others()
      if (!this.isOpen) this.onLastClosed()
    })
    window.loadURL(PAGE_URL).catch((error) => this.log(`The page did not load: ${error}`))
    window.webContents.on('render-process-gone', (_event, { reason }) =>
      this.log(`The page ended: ${reason}`),
    )
    return opened
  }
}
