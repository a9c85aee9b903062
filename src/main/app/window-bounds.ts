import { readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, type BrowserWindow, type Rectangle, screen } from 'electron'
import * as z from 'zod'

const DEFAULT_SIZE = { width: 1360, height: 860 }
const SAVE_DELAY_MS = 200

const savedBounds = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int().positive(),
  height: z.int().positive(),
  maximized: z.boolean(),
})

export type WindowBounds = Partial<Rectangle> & { maximized: boolean }

const boundsFile = (): string => join(app.getPath('userData'), 'window-bounds.json')

/** Where the window last was, brought onto a display that is still there. */
export function lastBounds(): WindowBounds {
  try {
    const saved = savedBounds.parse(JSON.parse(readFileSync(boundsFile(), 'utf8')))
    const area = screen.getDisplayMatching(saved).workArea
    const width = Math.min(saved.width, area.width)
    const height = Math.min(saved.height, area.height)
    const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width))
    const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height))
    return { x, y, width, height, maximized: saved.maximized }
  } catch {
    const area = screen.getPrimaryDisplay().workArea
    return {
      width: Math.min(DEFAULT_SIZE.width, area.width),
      height: Math.min(DEFAULT_SIZE.height, area.height),
      maximized: false,
    }
  }
}

/** Saves as the window changes, since a reboot gives no chance to do it later. */
export function rememberBounds(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined
  const saveSoon = (): void => {
    const bounds = { ...window.getNormalBounds(), maximized: window.isMaximized() }
    clearTimeout(timer)
    // Losing this file costs only the window's position.
    const save = (): Promise<void> =>
      writeFile(boundsFile(), JSON.stringify(bounds)).catch(() => {})
    timer = setTimeout(save, SAVE_DELAY_MS)
  }
  window.on('resize', saveSoon).on('move', saveSoon)
  window.on('maximize', saveSoon).on('unmaximize', saveSoon)
}
