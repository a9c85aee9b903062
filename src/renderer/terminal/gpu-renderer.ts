import { WebglAddon } from '@xterm/addon-webgl'
import type { Terminal } from '@xterm/xterm'

let isUnavailable = false

/**
 * Draws a terminal with WebGL where that works; otherwise xterm.js keeps its DOM renderer.
 * Chromium allows few contexts, so a terminal has one only while it is shown.
 */
export class GpuRenderer {
  private addon: WebglAddon | null = null

  constructor(
    private readonly terminal: Terminal,
    private readonly onLost: () => void,
  ) {}

  acquire(): void {
    if (this.addon || isUnavailable) return
    try {
      const addon = new WebglAddon()
      this.addon = addon
      addon.onContextLoss(() => {
        this.release()
        this.onLost()
      })
      this.terminal.loadAddon(addon)
    } catch {
      isUnavailable = true
      this.release()
    }
  }

  release(): void {
    this.addon?.dispose()
    this.addon = null
  }
}
