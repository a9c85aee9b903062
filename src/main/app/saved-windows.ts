// Where each window was, and what the further ones showed. Saved as they change, since a reboot gives no chance later.
import { join } from 'node:path'
import { app, type Rectangle, screen } from 'electron'
import * as z from 'zod'
import { viewPlaceSchema } from '../../shared/protocol/host-methods'
import { parseJson, textOrEmpty } from '../agents/kit/files'
import { SerialQueue } from '../base/async'
import { streamPrivateFile } from '../base/files'

const DEFAULT_SIZE = { width: 1360, height: 860 }
const SAVE_DELAY_MS = 200

const boundsSchema = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int().positive(),
  height: z.int().positive(),
  maximized: z.boolean(),
})
type Bounds = z.infer<typeof boundsSchema>

const windowSchema = z.object({
  bounds: boundsSchema.optional(),
  place: viewPlaceSchema.optional(),
})
export type SavedWindow = z.infer<typeof windowSchema>

/** The first window's bounds are at the top of the file. */
const fileSchema = boundsSchema.partial().extend({ further: z.array(windowSchema).catch([]) })

/** Brought onto a display that is still there. */
export function boundsFor(saved: Bounds | undefined): Partial<Rectangle> {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea
  const width = Math.min((saved ?? DEFAULT_SIZE).width, area.width)
  const height = Math.min((saved ?? DEFAULT_SIZE).height, area.height)
  if (!saved) return { width, height }
  const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width))
  const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height))
  return { x, y, width, height }
}

export class SavedWindows {
  /** It has the host's main view, which the host stores. */
  readonly first: SavedWindow
  readonly further: Set<SavedWindow>
  private readonly file = join(app.getPath('userData'), 'window-bounds.json')
  private readonly writes = new SerialQueue()
  private timer?: NodeJS.Timeout

  constructor() {
    const saved = parseJson(textOrEmpty(this.file), fileSchema)
    this.first = { bounds: boundsSchema.safeParse(saved).data }
    this.further = new Set(saved?.further)
  }

  saveSoon(): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => void this.save(), SAVE_DELAY_MS)
  }

  /** Never rejects: losing this file costs no pane. */
  save(): Promise<void> {
    clearTimeout(this.timer)
    const text = JSON.stringify({ ...this.first.bounds, further: [...this.further] })
    return this.writes.run(() => streamPrivateFile(this.file, Buffer.from(text))).catch(() => {})
  }
}
