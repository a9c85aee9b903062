import { CHUNKS_PER_ROW } from './index-file'

/** The chunks that match an expression, by session. A common word is in every one, so no objects. */
export class Hits {
  /** For each session's row: where its ids start, and how many it has. */
  private readonly starts: Uint32Array
  private readonly counts: Uint32Array
  readonly sessions: number = 0

  /** @param ids in order */
  constructor(private readonly ids: Float64Array) {
    const rows = Math.floor((ids.at(-1) ?? 0) / CHUNKS_PER_ROW) + 1
    this.starts = new Uint32Array(rows)
    this.counts = new Uint32Array(rows)
    for (let at = 0; at < ids.length; ) {
      const row = Math.floor((ids[at] ?? 0) / CHUNKS_PER_ROW)
      const start = at
      while ((ids[at] ?? Infinity) < (row + 1) * CHUNKS_PER_ROW) at++
      this.starts[row] = start
      this.counts[row] = at - start
      this.sessions++
    }
  }

  countIn(row: number): number {
    return row < this.counts.length ? (this.counts[row] ?? 0) : 0
  }

  idsIn(row: number): Float64Array {
    const start = this.starts[row] ?? 0
    return this.ids.subarray(start, start + this.countIn(row))
  }

  sharedWith({ ids: others }: Hits): Hits {
    const shared = new Float64Array(Math.min(this.ids.length, others.length))
    let [count, other] = [0, 0]
    for (let at = 0; at < this.ids.length && other < others.length; at++) {
      const id = this.ids[at] ?? 0
      while ((others[other] ?? Infinity) < id) other++
      if (others[other] === id) shared[count++] = id
    }
    return new Hits(shared.subarray(0, count))
  }
}
