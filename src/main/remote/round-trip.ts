/** How many heartbeats the median is taken of. */
const SAMPLES = 15
/** The figure moves only when the median is off by this factor, and by this many milliseconds. */
const CHANGE = { factor: 1.5, ms: 2 }

/**
 * A link's round trip as it is shown. Each change sends every remote's state to every client, so
 * the figure must hold still while heartbeats jitter.
 */
export class RoundTrip {
  shownMs: number | null = null
  private readonly samples: number[] = []

  add(ms: number): void {
    this.samples.push(Math.ceil(ms))
    if (this.samples.length > SAMPLES) this.samples.shift()
    const median = this.samples.toSorted((a, b) => a - b)[(this.samples.length - 1) >> 1] ?? 0
    const shown = this.shownMs ?? Number.POSITIVE_INFINITY
    const [less, more] = [Math.min(median, shown), Math.max(median, shown)]
    if (more > less * CHANGE.factor && more - less > CHANGE.ms) this.shownMs = median
  }
}
