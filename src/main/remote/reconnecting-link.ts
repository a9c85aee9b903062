// Keeps one remote connected: tries, waits, and tries again until told to stop.
import { messageOf } from '../../shared/protocol/messages'
import type { LinkState, Progress } from '../../shared/protocol/remote'
import { within } from '../base/async'
import { type Link, LinkError } from './link-contract'
import { LiveLink } from './live-link'

const BACK_OFF_MS = { first: 500, most: 30_000 }
/** A link that lasted this long was healthy, so its loss starts the back-off anew. */
const STEADY_MS = 10_000
/** After a wake, a link that does not answer this soon is replaced rather than waited for. */
const WAKE_PROBE_MS = 3000

export interface LinkOwner {
  open(signal: AbortSignal, progress: (progress: Progress) => void): Promise<Link>
  /** The link counts as connected once this has settled. */
  handshake(live: LiveLink): Promise<void>
  changed(): void
}

export function backOffMs(failures: number, random: number): number {
  const ceiling = Math.min(BACK_OFF_MS.most, BACK_OFF_MS.first * 2 ** failures)
  // Spread out, so that many hosts lost together do not all return at the same moment.
  return Math.round(ceiling * (0.75 + random / 4))
}

export class ReconnectingLink {
  /** Set only while connected. */
  live: LiveLink | null = null
  message: string | null = null
  progress: Progress | null = null
  retryAt: number | null = null
  private phase: 'connecting' | 'offline' | 'stopped' = 'stopped'
  private attempt?: AbortController
  private timer?: NodeJS.Timeout
  private failures = 0

  constructor(private readonly owner: LinkOwner) {}

  get state(): LinkState {
    if (this.live) return this.live.isStalled ? 'stalled' : 'connected'
    return this.phase
  }

  /** Drops whatever is under way, and tries at once. */
  connect(): void {
    this.failures = 0
    this.message = null
    void this.try()
  }

  stop(message: string): void {
    this.drop()
    this.phase = 'stopped'
    this.message = message
    this.owner.changed()
  }

  async wake(): Promise<void> {
    const { live } = this
    if (this.state === 'offline') this.connect()
    if (!live) return
    const answers = live.ping().then(
      () => true,
      () => true,
    )
    if (!(await within(WAKE_PROBE_MS, answers, false)) && this.live === live) this.connect()
  }

  private drop(): void {
    clearTimeout(this.timer)
    this.attempt?.abort()
    this.live = null
    this.progress = null
    this.retryAt = null
  }

  private async try(): Promise<void> {
    this.drop()
    this.attempt = new AbortController()
    const { signal } = this.attempt
    this.phase = 'connecting'
    this.owner.changed()

    const failure = await this.hold(signal).catch((error: unknown) => error)
    if (signal.aborted) return
    if (failure instanceof LinkError && failure.kind === 'lasting')
      return this.stop(failure.message)
    this.drop()
    const wait = backOffMs(this.failures++, Math.random())
    this.phase = 'offline'
    this.message = messageOf(failure)
    this.retryAt = Date.now() + wait
    this.timer = setTimeout(() => void this.try(), wait)
    this.owner.changed()
  }

  /** Opens a link and holds it. @returns why it ended */
  private async hold(signal: AbortSignal): Promise<string> {
    const link = await this.owner.open(signal, (progress) => {
      if (signal.aborted) return
      this.progress = progress
      this.owner.changed()
    })
    const live: LiveLink = new LiveLink(link, () => this.live === live && this.owner.changed())
    signal.addEventListener('abort', () => live.client.close())
    if (signal.aborted) live.client.close()
    try {
      await live.ping()
      await this.owner.handshake(live)
    } catch (error) {
      throw live.abandoned ? new Error(live.abandoned) : error
    }
    signal.throwIfAborted()
    this.live = live
    this.message = null
    this.progress = null
    this.owner.changed()

    const since = performance.now()
    await live.client.closed
    if (performance.now() - since > STEADY_MS) this.failures = 0
    return live.abandoned ?? ((await within(500, link.ended, '')) || 'The connection was lost.')
  }
}
