import type { WebContents } from 'electron'
import type { ClientChannel } from '../../shared/protocol/client'
import { type ClientMessage, type HostMessage, messageOf } from '../../shared/protocol/messages'
import type { ViewPlace } from '../../shared/protocol/view-place'
import { type AppEvent, IPC, type LinkStatus } from '../../shared/window/bridge'
import type { HostLink } from './host-link'

const RECONNECT_INTERVAL_MS = 500

/** IPC copies a view's whole buffer, which for pooled or sliced bytes is far more than the view. */
function withOwnBuffer(message: HostMessage): HostMessage {
  if (!('data' in message) || message.data.byteLength === message.data.buffer.byteLength) {
    return message
  }
  return { ...message, data: new Uint8Array(message.data) }
}

/** Carries messages between a window's page and the host. Each page load connects anew. */
export class PageRelay {
  private channel: ClientChannel | null = null
  /** Raised by every connect and disconnect, so that the work of an earlier one is dropped. */
  private connection = 0
  private reconnectTimer?: NodeJS.Timeout
  private undelivered: AppEvent[] = []

  constructor(
    private readonly page: WebContents,
    private readonly link: HostLink,
    private readonly ownView?: { place?: ViewPlace },
  ) {
    page.on('did-navigate', () => this.disconnect())
    page.on('render-process-gone', () => this.disconnect())
    page.on('destroyed', () => this.disconnect())
  }

  async connect(): Promise<void> {
    const connection = this.disconnect()
    this.report({ kind: 'connecting' })
    try {
      const host = await this.link.open()
      this.adopt(await host.connect(), connection, host.inProcess)
    } catch (error) {
      if (connection === this.connection) this.report({ kind: 'failed', message: messageOf(error) })
    }
  }

  /** The host checks the message; the number only keeps a late one off a newer connection. */
  sendToHost(connection: unknown, message: ClientMessage): void {
    if (connection === this.connection) this.channel?.send(message)
  }

  /** Waits until the page has a host to act on. */
  tell(event: AppEvent): void {
    if (this.channel) this.send(IPC.event, event)
    else this.undelivered.push(event)
  }

  private adopt(channel: ClientChannel, connection: number, inProcess: boolean): void {
    if (connection !== this.connection) {
      channel.close()
      return
    }
    this.channel = channel
    channel.onMessage((message) => {
      if (connection === this.connection) this.send(IPC.fromHost, withOwnBuffer(message))
    })
    channel.onClose(() => {
      // When the host in this process stops, the app is about to quit.
      if (connection !== this.connection || inProcess) return
      this.channel = null
      this.report({ kind: 'lost' })
      this.awaitReturn(this.disconnect())
    })
    this.report({ kind: 'connected', connection, ownView: this.ownView })
    for (const event of this.undelivered.splice(0)) this.send(IPC.event, event)
  }

  private awaitReturn(connection: number): void {
    this.reconnectTimer = setTimeout(async () => {
      const channel = await this.link.findRunning().catch(() => null)
      if (channel) this.adopt(channel, connection, false)
      else if (connection === this.connection) this.awaitReturn(connection)
    }, RECONNECT_INTERVAL_MS)
  }

  /** Returns the number of the next connection. */
  private disconnect(): number {
    this.connection++
    clearTimeout(this.reconnectTimer)
    this.channel?.close()
    this.channel = null
    return this.connection
  }

  private report(status: LinkStatus): void {
    this.send(IPC.event, { kind: 'link', status })
  }

  private send(name: string, message: AppEvent | HostMessage): void {
    if (!this.page.isDestroyed()) this.page.send(name, message)
  }
}
