/** Ctrl+C and closing wait for the backlog, so it is bounded in time as well as in bytes. */
const BACKLOG_MS = 100
const BACKLOG_BYTES = { least: 4 * 1024, first: 16 * 1024, most: 1024 * 1024 }
/** In a shorter write, waking the mirror or a pause of the thread would pass for slow parsing. */
const TELLING_BYTES = 2 * 1024

/** How much unparsed output a pane may have before its PTY is paused. */
export class BacklogLimit {
  bytes = BACKLOG_BYTES.first

  parsed(bytes: number, tookMs: number): void {
    if (bytes < TELLING_BYTES) return
    const affordable = Math.min((bytes / tookMs) * BACKLOG_MS, this.bytes * 2, BACKLOG_BYTES.most)
    this.bytes = Math.max(BACKLOG_BYTES.least, affordable)
  }
}
