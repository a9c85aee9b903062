// The one way down, for Quit, `host stop`, signals and the system's shutdown notice.

import { HostError, messageOf } from '../../../shared/protocol/messages'
import { KEEP_WAITING_MINUTES, STOP_TIMEOUT_SECONDS } from '../../../shared/protocol/state'
import { pollUntil } from '../../base/async'
import type { StateFeed } from '../host/state-feed'
import type { TimeLeft } from '../launch/end-processes'
import { AGENT_GRACE_MS, graceFromNow } from '../launch/end-processes'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'

/** Even "stop now" leaves an agent this long to write its transcript out. */
const LEAST_GRACE_MS = 1500

export interface StopNeeds {
  panes: PaneSet
  feed: StateFeed
  /** Stores that this stop was planned, so that the next start does not call it a crash. */
  markPlanned(): void
}

export class PlannedStop {
  private deadline = Number.POSITIVE_INFINITY
  /** When agents that are still working are asked to stop, a little before they are forced. */
  private askAt = Number.POSITIVE_INFINITY
  private done?: Promise<string[]>
  private readonly draining = new Set<LivePane>()

  constructor(private readonly needs: StopNeeds) {}

  /**
   * A second request can only bring the deadline forward.
   * @returns why some panes did not stop
   */
  request(timeoutSeconds = STOP_TIMEOUT_SECONDS): Promise<string[]> {
    const timeout = timeoutSeconds * 1000
    const deadline = performance.now() + timeout
    if (deadline < this.deadline) {
      this.deadline = deadline
      this.askAt = deadline - Math.min(LEAST_GRACE_MS * 2, timeout / 4)
    }
    this.done ??= this.run()
    this.publish()
    return this.done
  }

  /** The only way to move the deadline back. A shutdown asks for no wait, so after one it is too late. */
  keepWaiting(): void {
    if (!this.done) throw new HostError('invalid', 'The host is not stopping.')
    if (this.draining.size === 0 || performance.now() >= this.askAt)
      throw new HostError('failed', 'It is too late to wait: the agents are being stopped.')
    this.deadline += KEEP_WAITING_MINUTES * 60_000
    this.askAt += KEEP_WAITING_MINUTES * 60_000
    this.publish()
  }

  private async run(): Promise<string[]> {
    this.needs.panes.beginStopping()
    this.needs.markPlanned()
    const stops = this.needs.panes.all().map((pane) =>
      this.stopPane(pane).then(
        () => [],
        (error: unknown) => [`Pane ${pane.id} did not stop. ${messageOf(error)}`],
      ),
    )
    return (await Promise.all(stops)).flat()
  }

  private async stopPane(pane: LivePane): Promise<void> {
    const isWorking = (): boolean => pane.agent?.status === 'working'
    if (isWorking()) {
      this.draining.add(pane)
      await pollUntil(() => !isWorking() || performance.now() >= this.askAt, Infinity)
      this.draining.delete(pane)
      this.publish()
    }
    // First, because many agents wipe their screen as they leave.
    await this.needs.panes.saveScreen(pane)
    const least = graceFromNow(LEAST_GRACE_MS)
    const usual = graceFromNow(AGENT_GRACE_MS)
    const timeLeft: TimeLeft = (to) => {
      const untilDeadline = this.deadline - performance.now()
      if (to === 'drain') return Math.max(untilDeadline, usual())
      return Math.max(least(), Math.min(untilDeadline, usual()))
    }
    await pane.run({ kind: 'empty', timeLeft })
  }

  private publish(): void {
    const { stopping } = this.needs.feed.state
    const deadline = Math.round(Date.now() + this.deadline - performance.now())
    const isSame = stopping !== null && Math.abs(stopping.deadline - deadline) < 100
    const waitingFor = [...this.draining].map(({ id }) => id)
    this.needs.feed.set('stopping', { deadline: isSame ? stopping.deadline : deadline, waitingFor })
  }
}
