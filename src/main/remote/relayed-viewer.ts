import type { AttachedTerminal, HostClient } from '../../shared/protocol/client'
import type { TerminalMessage, TerminalSize } from '../../shared/protocol/messages'
import type { PaneId } from '../../shared/protocol/pane'
import type { Viewer } from '../machine/terminal/contract'

export interface RelaySource {
  /** The connection, while it is up and its host has the pane. */
  clientFor(paneId: PaneId): HostClient | null
  isConnected(): boolean
  /** True for input that must not reach the pane. */
  keepsBack(paneId: PaneId, data: Uint8Array): boolean
  forget(viewer: RelayedViewer): void
}

let viewersMade = 0

/**
 * A client's view of a remote pane. It outlasts the link: each new one starts with a fresh screen.
 * Acknowledgements pass through, so the remote's flow control sees the real viewer and the network.
 */
export class RelayedViewer implements Viewer {
  private client: HostClient | null = null
  private upstream: AttachedTerminal | null = null
  private size: TerminalSize | null = null
  private unacknowledged = 0
  /** Bytes from earlier links, whose acknowledgements the present one must not get. */
  private stale = 0

  constructor(
    private readonly paneId: PaneId,
    private readonly source: RelaySource,
    private readonly send: (message: TerminalMessage) => void,
  ) {
    this.follow()
  }

  follow(): void {
    const client = this.source.clientFor(this.paneId)
    if (client === this.client) return
    this.upstream?.detach()
    this.client = client
    this.stale = this.unacknowledged
    const relay = (message: TerminalMessage): void => {
      if (message.type !== 'size') this.unacknowledged += message.data.length
      this.send(message)
    }
    // It fails only when the link or the pane goes, and `follow` is then called again.
    this.upstream = client?.attach(this.paneId, relay, () => {}, `v_${++viewersMade}`) ?? null
    if (this.size) this.upstream?.fit(this.size)
  }

  input(data: Uint8Array): void {
    if (this.source.isConnected() && !this.source.keepsBack(this.paneId, data))
      this.upstream?.input(data)
  }

  ack(bytes: number): void {
    const stale = Math.min(this.stale, bytes)
    this.stale -= stale
    this.unacknowledged = Math.max(0, this.unacknowledged - bytes)
    if (bytes > stale) this.upstream?.ack(bytes - stale)
  }

  fit(size: TerminalSize): void {
    this.size = size
    this.upstream?.fit(size)
  }

  detach(): void {
    this.upstream?.detach()
    this.upstream = null
    this.source.forget(this)
  }
}
