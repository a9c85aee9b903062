import { CHUNKS_PER_ROW } from './index-file'

/** The chunks that match an expression, by session. A common word is in every one, so no objects. */
export class Hits {
  /** For each session's row: where its ids start, and how many it has. */
  private readonly starts: Uint32Array
  private readonly counts: Uint32Array
  readonly sessions: number = 0

  /** @param ids in order */
  constructor(private readonly ids: number[]) {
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

  idsIn(row: number): number[] {
    const start = this.starts[row] ?? 0
    return this.ids.slice(start, start + this.countIn(row))
  }

  sharedWith({ ids: others }: Hits): Hits {
    let at = 0
    return new Hits(
      this.ids.filter((id) => {
        while ((others[at] ?? Infinity) < id) at++
        return others[at] === id
      }),
    )
  }
}
