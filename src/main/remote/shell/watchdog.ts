/** Calls back when a wait has gone on too long. Time that the user takes does not count. */
export class Watchdog {
  private timer?: NodeJS.Timeout
  private limitMs: number | null = null
  private pauses = 0

  constructor(private readonly onSilence: (limitMs: number) => void) {}

  /** Starts the count afresh. */
  start(limitMs: number): void {
    this.limitMs = limitMs
    this.arm()
  }

  stop(): void {
    this.limitMs = null
    this.arm()
  }

  /** @returns a function that ends this pause, and may be called more than once */
  pause(): () => void {
    let isOver = false
    this.pauses++
    this.arm()
    return () => {
      if (isOver) return
      isOver = true
      this.pauses--
      this.arm()
    }
  }

  private arm(): void {
    clearTimeout(this.timer)
    if (this.limitMs === null || this.pauses > 0) return
    this.timer = setTimeout(this.onSilence, this.limitMs, this.limitMs)
  }
}
