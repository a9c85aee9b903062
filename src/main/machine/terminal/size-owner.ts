import type { Fit, TerminalSize } from '../../../shared/protocol/messages'

/** Fits closer together than this are one drag: only its first and last size reach the program. */
const DRAG_PAUSE_MS = 120

/** Decides whose size a PTY takes: the viewer that last typed, or else the last that sent a fit that does not yield. */
export class SizeOwner {
  /** In the order of their latest fit. */
  private readonly fits = new Map<object, Fit>()
  private typist?: object
  private drag?: NodeJS.Timeout

  constructor(private readonly resize: (size: TerminalSize) => void) {}

  fit(viewer: object, size: Fit): void {
    this.fits.delete(viewer)
    this.fits.set(viewer, size)
    if (!this.drag) this.apply()
    clearTimeout(this.drag)
    this.drag = setTimeout(() => {
      this.drag = undefined
      this.apply()
    }, DRAG_PAUSE_MS)
  }

  typed(viewer: object): void {
    this.typist = viewer
    this.apply()
  }

  remove(viewer: object): void {
    this.fits.delete(viewer)
    if (this.typist === viewer) this.typist = undefined
    this.apply()
  }

  /** Applies the owner's size now, even in a drag. With no viewer, the size stays. */
  apply(): void {
    const fits = [...this.fits.values()]
    const size =
      (this.typist && this.fits.get(this.typist)) ??
      fits.findLast(({ yields }) => !yields) ??
      fits.at(-1)
    if (size) this.resize({ cols: size.cols, rows: size.rows })
  }

  dispose(): void {
    clearTimeout(this.drag)
    this.fits.clear()
  }
}
