// The WebSocket to the host. It is opened again whenever it ends or falls silent, as after a phone's sleep.
import type { ClientMessage, HostMessage } from '../../shared/protocol/messages'
import type { DeviceRole } from '../../shared/protocol/roles'
import { MAX_WEB_FRAME_BYTES, SOCKET_PROTOCOL } from '../../shared/protocol/web'
import { fromFrame, toFrame } from './frames'
import { lookUpDevice, storedPairing } from './own-device'

const RETRY_MS = { first: 300, longest: 5000 }
const PING_EVERY_MS = 10_000
const ANSWER_LIMIT_MS = 6000
export const TOO_LARGE = `That is more than a browser may send at once, ${MAX_WEB_FRAME_BYTES / 2 ** 20} MiB.`
/** The page's own calls are numbered from 1, so it passes the answer over. */
const PING: ClientMessage = { type: 'call', id: 0, method: 'host.ping', params: {} }

interface Listener {
  opened(connection: number, role: DeviceRole): void
  received(message: HostMessage): void
  /** @param isRefused the host answers, and gives no socket */
  lost(isRefused: boolean): void
  tooLarge(): void
}

export class SocketLink {
  private socket: WebSocket | null = null
  private connection = 0
  private retryMs = RETRY_MS.first
  private retry?: number
  private answerLimit?: number

  constructor(private readonly listener: Listener) {
    setInterval(() => document.hidden || !this.socket || this.check(), PING_EVERY_MS)
    document.addEventListener('visibilitychange', () => document.hidden || this.check())
    for (const change of ['online', 'offline']) addEventListener(change, () => this.check())
  }

  async open(): Promise<void> {
    const connection = this.close()
    // A browser does not say why a socket was refused, so this is how a revoked device finds out.
    const device = await lookUpDevice().catch(() => null)
    if (connection !== this.connection) return
    if (!device) return this.tryLater(false)
    const address = `${location.origin.replace(/^http/, 'ws')}/socket`
    const socket = new WebSocket(address, [SOCKET_PROTOCOL, storedPairing()?.credential ?? ''])
    let hasOpened = false
    this.socket = socket
    this.expectAnswer()
    socket.binaryType = 'arraybuffer'
    socket.onopen = () => {
      hasOpened = true
      this.listener.opened(connection, device.role)
    }
    socket.onmessage = ({ data }) => {
      clearTimeout(this.answerLimit)
      this.answerLimit = undefined
      this.retryMs = RETRY_MS.first
      this.listener.received(fromFrame(data))
    }
    socket.onclose = () => this.tryLater(!hasOpened)
  }

  send(connection: number, message: ClientMessage): void {
    if (connection !== this.connection || this.socket?.readyState !== WebSocket.OPEN) return
    const frame = toFrame(message)
    if (frame.length <= MAX_WEB_FRAME_BYTES) this.socket.send(frame)
    else if (message.type !== 'call') this.listener.tooLarge()
    else
      queueMicrotask(() =>
        this.listener.received({
          type: 'error',
          id: message.id,
          code: 'invalid',
          message: TOO_LARGE,
        }),
      )
  }

  private check(): void {
    if (!this.socket) return void this.open()
    this.send(this.connection, PING)
    this.expectAnswer()
  }

  private expectAnswer(): void {
    this.answerLimit ??= window.setTimeout(() => this.tryLater(false), ANSWER_LIMIT_MS)
  }

  private tryLater(isRefused: boolean): void {
    this.close()
    this.listener.lost(isRefused)
    this.retry = window.setTimeout(() => void this.open(), this.retryMs)
    this.retryMs = Math.min(RETRY_MS.longest, this.retryMs * 2)
  }

  /** @returns the number of the next connection */
  private close(): number {
    clearTimeout(this.retry)
    clearTimeout(this.answerLimit)
    this.answerLimit = undefined
    if (this.socket)
      Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close()
    this.socket = null
    return ++this.connection
  }
}
