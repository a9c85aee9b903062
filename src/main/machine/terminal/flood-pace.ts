/** About 4 MiB a second, which is more than any program but a dump of a file prints. */
const BYTES_PER_MS = 4 * 1024
/** A timer cannot time less. */
const SHORTEST_REST_MS = 4

/** Slows a pane's flood, to leave the cores to the keys that are typed in another pane. */
export class FloodPace {
  private paidUntil = 0
  private rest?: NodeJS.Timeout

  constructor(private readonly onRested: () => void) {}

  get isResting(): boolean {
    return this.rest !== undefined
  }

  count(bytes: number): void {
    const now = performance.now()
    this.paidUntil = Math.max(this.paidUntil, now) + bytes / BYTES_PER_MS
    if (this.paidUntil - now < SHORTEST_REST_MS) return
    this.rest ??= setTimeout(() => {
      this.rest = undefined
      this.onRested()
    }, this.paidUntil - now)
  }
}
