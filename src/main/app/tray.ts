import { join } from 'node:path'
import { app, Menu, Tray } from 'electron'
import { needsYou, type PaneId } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { COMMANDS } from '../../shared/window/commands'
import { desktop } from '../platform/desktop'
import { describeNeed } from './attention'
import { bundlePaths } from './bundle-paths'

const MAX_LISTED = 10

/** The way back to the window, and to the agents that need the user. */
export class AppTray {
  private tray: Tray | null = null
  private listed: string | null = null

  constructor(private readonly openWindow: (paneId?: PaneId) => void) {}

  follow(state: HostState): void {
    const needy = Object.values(state.panes).filter(needsYou).slice(0, MAX_LISTED)
    // In a menu, a single "&" would mark a shortcut letter.
    const items = needy.map((pane) => ({
      id: pane.id,
      label: `${describeNeed(pane)}: ${pane.title}`.replaceAll('&', '&&'),
    }))
    if (JSON.stringify(items) === this.listed) return
    this.listed = JSON.stringify(items)
    this.tray ??= this.create()
    this.tray.setToolTip(items.length > 0 ? `Reprise: ${items.length} waiting for you` : 'Reprise')
    this.tray.setContextMenu(
      Menu.buildFromTemplate([
        ...items.map(({ id, label }) => ({ label, click: () => this.openWindow(id) })),
        { type: 'separator' },
        { label: 'Open Reprise', click: () => this.openWindow() },
        { label: COMMANDS['app.quit'].label, click: () => app.quit() },
      ]),
    )
  }

  private create(): Tray {
    const tray = new Tray(join(bundlePaths.icons, desktop.trayIcon))
    // On macOS a click opens the menu, and a window that came forward would close it.
    return desktop.isMac ? tray : tray.on('click', () => this.openWindow())
  }
}
