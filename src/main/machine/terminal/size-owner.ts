import type { TerminalSize } from '../../../shared/protocol/messages'

/** Fits closer together than this are one drag: only its first and last size reach the program. */
const DRAG_PAUSE_MS = 120

/** Decides whose size a PTY takes: the viewer that last typed, or else the last that sent a fit. */
export class SizeOwner {
  /** In the order of their latest fit. */
  private readonly fits = new Map<object, TerminalSize>()
  private typist?: object
  private drag?: NodeJS.Timeout

  constructor(private readonly resize: (size: TerminalSize) => void) {}

  fit(viewer: object, size: TerminalSize): void {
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
    const size = (this.typist && this.fits.get(this.typist)) ?? [...this.fits.values()].at(-1)
    if (size) this.resize(size)
  }

  dispose(): void {
    clearTimeout(this.drag)
    this.fits.clear()
  }
}
