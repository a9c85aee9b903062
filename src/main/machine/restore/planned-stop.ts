// The one way down, for Quit, `host stop`, signals and the system's shutdown notice.
import { STOP_TIMEOUT_SECONDS } from '../../../shared/protocol/state'
import { pollUntil } from '../../base/async'
import type { HostContext } from '../context'
import { AGENT_GRACE_MS, graceFromNow, vacatePane } from '../launch/end-processes'
import type { LivePane } from '../pane/live-pane'

/** Even "stop now" leaves an agent this long to write its transcript out. */
const LEAST_GRACE_MS = 1500

export interface StopSteps {
  /** Commits the marker. */
  mark(): void
  saveScreen(pane: LivePane): Promise<void>
}

export class PlannedStop {
  private deadline = Number.POSITIVE_INFINITY
  /** When agents that are still working are asked to stop, a little before they are forced. */
  private askAt = Number.POSITIVE_INFINITY
  private done?: Promise<void>
  private readonly draining = new Set<LivePane>()

  constructor(
    private readonly host: HostContext,
    private readonly steps: StopSteps,
  ) {}

  /** A second request can only bring the deadline forward. */
  request(timeoutSeconds = STOP_TIMEOUT_SECONDS): Promise<void> {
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

  private async run(): Promise<void> {
    this.host.stopping = true
    this.steps.mark()
    const stops = [...this.host.panes.values()].map((pane) =>
      this.stopPane(pane).catch((error: unknown) =>
        this.host.log(`Stopping ${pane.id} failed: ${error}`),
      ),
    )
    await Promise.all(stops)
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
    await this.steps.saveScreen(pane)
    const least = graceFromNow(LEAST_GRACE_MS)
    const usual = graceFromNow(AGENT_GRACE_MS)
    // Outside the pane's queue, where a start may be stuck; none goes through once `stopping` is set.
    await vacatePane(pane, (method) => {
      const untilDeadline = this.deadline - performance.now()
      // An agent's own stop command may drain work of its own.
      if (method === 'command') return Math.max(untilDeadline, usual())
      return Math.max(least(), Math.min(untilDeadline, usual()))
    })
  }

  private publish(): void {
    const { stopping } = this.host.feed.state
    const deadline = Math.round(Date.now() + this.deadline - performance.now())
    const isSame = stopping !== null && Math.abs(stopping.deadline - deadline) < 100
    const waitingFor = [...this.draining].map(({ id }) => id)
    this.host.feed.set('stopping', { deadline: isSame ? stopping.deadline : deadline, waitingFor })
  }
}
