// Has the disk hold commits that did not wait for it. The waiting is done off the host's thread.
import { open } from 'node:fs/promises'
import { SerialQueue } from '../../base/async'

/** Commits that come close together share one sync. */
const DELAY_MS = 100

export class LogSync {
  private readonly queue = new SerialQueue()
  private timer?: NodeJS.Timeout

  /** @param logFile the database's write-ahead log. SQLite keeps no lock on it that a close would drop. */
  constructor(
    private readonly logFile: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  soon(): void {
    this.timer ??= setTimeout(() => void this.flush(), DELAY_MS).unref()
  }

  /** Settles once every earlier commit is on the disk, or the failure has been passed on. */
  flush(): Promise<void> {
    const isDue = this.timer !== undefined
    this.cancel()
    return this.queue.run(() => (isDue ? this.sync().catch(this.onFailure) : undefined))
  }

  cancel(): void {
    clearTimeout(this.timer)
    this.timer = undefined
  }

  private async sync(): Promise<void> {
    const log = await open(this.logFile, 'r+')
    await log.sync().finally(() => log.close())
  }
}
