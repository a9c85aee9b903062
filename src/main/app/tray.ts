import { join } from 'node:path'
import { app, Menu, Tray } from 'electron'
import { COMMANDS } from '../../shared/window/commands'
import { bundlePaths } from './bundle-paths'

/** The way back to the window while agents run without one. */
export class BackgroundTray {
  private tray: Tray | null = null

  constructor(private readonly openWindow: () => void) {}

  show(): void {
    if (this.tray) return
    this.tray = new Tray(join(bundlePaths.icons, 'tray.png'))
    this.tray.setToolTip('Reprise is keeping your panes running')
    this.tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Reprise', click: this.openWindow },
        { label: COMMANDS['app.quit'].label, click: () => app.quit() },
      ]),
    )
    this.tray.on('click', this.openWindow)
  }

  hide(): void {
    this.tray?.destroy()
    this.tray = null
  }
}
