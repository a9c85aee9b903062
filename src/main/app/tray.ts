import { join } from 'node:path'
import { app, Menu, Tray } from 'electron'
import { needsYou, panesInNeed } from '../../shared/protocol/needs'
import type { PaneId } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { COMMANDS } from '../../shared/window/commands'
import { desktop } from '../platform/desktop'
import { describeNeed } from '../server/events/news'
import { bundlePaths } from './bundle-paths'

const MAX_LISTED = 10

/** The way back to the window, and to the agents that need the user. */
export class AppTray {
  private tray: Tray | null = null
  private listed: string | null = null

  constructor(private readonly openWindow: (paneId?: PaneId) => void) {}

  follow(state: HostState): void {
    const needy = panesInNeed(Object.values(state.panes).filter(needsYou))
    // In a menu, a single "&" would mark a shortcut letter.
    const items = needy.slice(0, MAX_LISTED).map(({ pane, need }) => ({
      id: pane.id,
      label: `${describeNeed(pane, need)}: ${pane.title}`.replaceAll('&', '&&'),
    }))
    const listed = JSON.stringify([needy.length, items])
    if (listed === this.listed) return
    this.listed = listed
    this.tray ??= this.create()
    this.tray.setToolTip(needy.length > 0 ? `Reprise: ${needy.length} waiting for you` : 'Reprise')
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
