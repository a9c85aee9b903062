// Fetches a remote's list of sessions while nobody is looking, so that there is one to show when
// the remote is out of reach.
import type { SessionList } from '../../shared/protocol/history'
import type { Pane } from '../../shared/protocol/pane'

/** Lets a burst of changes, or a restore, go first. */
const SETTLE_MS = 2000
/** After a fetch, wait at least this many times as long as the fetch took. */
const REST_FACTOR = 20
/** For the sessions that are made outside Reprise. */
const PERIOD_MS = 15 * 60_000

export class SessionListRefresher {
  private timer?: NodeJS.Timeout
  private isFetching = false
  private isOutdated = false
  private restMs = 0
  /** What the panes said of their sessions. Null while there is no link. */
  private signature: string | null = null

  /** @param fetch also keeps the list */
  constructor(private readonly fetch: () => Promise<SessionList | null>) {}

  /** @param panes null while there is no link */
  follow(panes: Pane[] | null): void {
    const signature =
      panes
        ?.filter(({ sessionId }) => sessionId !== null)
        .map(({ sessionId, title, status }) => [sessionId, title, status === 'working'])
        .join() ?? null
    if (signature === this.signature) return
    this.signature = signature
    const isDueSoon = this.isOutdated
    this.isOutdated = signature !== null
    if (!isDueSoon || signature === null) this.schedule()
  }

  private schedule(): void {
    clearTimeout(this.timer)
    if (this.signature === null || this.isFetching) return
    const wait = this.isOutdated ? Math.max(SETTLE_MS, this.restMs) : PERIOD_MS
    this.timer = setTimeout(() => void this.refresh(), Math.min(wait, PERIOD_MS)).unref()
  }

  private async refresh(): Promise<void> {
    const startedAt = Date.now()
    this.isFetching = true
    this.isOutdated = false
    // History shows the cause of a failure when it is opened, and the last list stays.
    const list = await this.fetch().catch(() => null)
    this.isFetching = false
    if (list?.indexing) this.isOutdated = true
    this.restMs = list?.stale ? 0 : REST_FACTOR * (Date.now() - startedAt)
    this.schedule()
  }
}
