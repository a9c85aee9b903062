// One link that has come up: its checked channel, and its heartbeat.

import { HostClient } from '../../shared/protocol/client'
import type { ClientMessage, HostMessage } from '../../shared/protocol/messages'
import { checkedResult, hostMessageSchema } from './incoming'
import type { Link } from './link-contract'
import { RoundTrip } from './round-trip'

const BEAT_MS = 1000
const STALLED_MS = 5000
const DEAD_MS = 15_000
/** How late a key may arrive and still be typed. Later, its user has taken it for lost. */
const KEY_LIFETIME_MS = 5000
/** A long paste gets more time: this allows for a link of 10 kB/s. */
const MS_PER_BYTE = 0.1

function typedBytes(message: ClientMessage): number | null {
  if (message.type === 'input') return message.data.length
  const isTyping = message.type === 'call' && message.method === 'pane.send'
  return isTyping ? JSON.stringify(message.params).length : null
}

export class LiveLink {
  readonly client: HostClient
  isStalled = false
  readonly roundTrip = new RoundTrip()
  /** Why this end gave up, if it did. */
  abandoned: string | null = null
  /** The remote's clock minus ours, erring early by the time that an answer took to arrive. */
  private clockOffset: number | null = null
  private isPinging = false
  private lastBeatAt = performance.now()
  private listeningSince = performance.now()

  constructor(
    readonly link: Link,
    private readonly onChange: () => void,
  ) {
    const { channel } = link
    this.client = new HostClient({
      send: (message) => channel.send(this.stamped(message)),
      onMessage: (listener) =>
        channel.onMessage((received) => {
          const message = hostMessageSchema.safeParse(received).data
          try {
            if (message) listener(message as HostMessage)
          } catch (error) {
            this.abandon(`The remote host sent something unusable: ${error}`)
          }
        }),
      onClose: (listener) => channel.onClose(listener),
      close: () => channel.close(),
    })
    const timer = setInterval(() => this.beat(), BEAT_MS)
    void this.client.closed.then(() => clearInterval(timer))
  }

  async ping(): Promise<void> {
    const sentAt = performance.now()
    const { clock } = checkedResult(
      'The remote',
      'host.ping',
      await this.client.call('host.ping', {}),
    )
    const offset = clock - performance.now()
    const tookMs = performance.now() - sentAt
    this.roundTrip.add(tookMs)
    // An answer that a freeze has held back would make the next keys late before they were sent.
    const wasHeldBack = tookMs > BEAT_MS
    this.clockOffset = wasHeldBack ? Math.max(offset, this.clockOffset ?? offset) : offset
    this.isStalled = false
    this.onChange()
  }

  abandon(reason: string): void {
    this.abandoned ??= reason
    this.client.close()
  }

  /**
   * Keys typed just as a link froze sit in its buffers, where they cannot be taken back. Each
   * carries a deadline by the remote's own clock, so that a thaw does not type them.
   */
  private stamped(message: ClientMessage): ClientMessage {
    const bytes = typedBytes(message)
    if (bytes === null || this.clockOffset === null) return message
    const notAfter = performance.now() + this.clockOffset + KEY_LIFETIME_MS + bytes * MS_PER_BYTE
    return { ...message, notAfter }
  }

  private beat(): void {
    const now = performance.now()
    // If this process was itself held up, the silence says nothing about the link.
    if (now - this.lastBeatAt > STALLED_MS / 2) this.listeningSince = now
    this.lastBeatAt = now
    const silence = now - Math.max(this.link.lastHeardAt(), this.listeningSince)
    if (silence > DEAD_MS) this.abandon(`Nothing was heard for ${DEAD_MS / 1000} seconds.`)
    if (silence > STALLED_MS && !this.isStalled) {
      this.isStalled = true
      this.onChange()
    }
    if (this.isPinging) return
    this.isPinging = true
    this.ping()
      // A link that has closed is dealt with by whoever waits on `client.closed`.
      .catch(() => {})
      .finally(() => {
        this.isPinging = false
      })
  }
}
