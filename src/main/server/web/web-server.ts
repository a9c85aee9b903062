// The HTTP server: the page's files for anyone who can reach it, and a socket for a paired device.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import sirv from 'sirv'
import { WebSocketServer } from 'ws'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { DeviceRole } from '../../../shared/protocol/roles'
import { MAX_WEB_FRAME_BYTES, SOCKET_PROTOCOL, type WebOptions } from '../../../shared/protocol/web'
import { PAGE_POLICY } from '../../../shared/window/page-policy'
import { errorCode } from '../../base/files'
import type { ServerChannel } from '../../platform/socket'
import { isOwnHost, isOwnOrigin } from './addresses'
import { type ApiNeeds, answerApi, Refusal, requireDevice } from './device-api'
import { channelOver } from './device-socket'

const MOST_SOCKETS = { ofDevice: 8, inAll: 32 }
const MOST_TCP_CONNECTIONS = 256
const REQUEST_LIMIT_MS = 15_000

const HEADERS = {
  'Content-Security-Policy': [
    ...PAGE_POLICY,
    "connect-src 'self'",
    "manifest-src 'self'",
    "worker-src 'self'",
  ].join('; '),
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
}

export interface ServerNeeds extends ApiNeeds {
  pageFolder: string
  serve(channel: ServerChannel, role: DeviceRole): void
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
  response.end(JSON.stringify(body))
}

const statusOf = (error: unknown): number => (error instanceof Refusal ? error.status : 500)

function serverFor({ tls }: WebOptions): Server {
  const limits = { requestTimeout: REQUEST_LIMIT_MS, connectionsCheckingInterval: REQUEST_LIMIT_MS }
  try {
    return tls
      ? createTlsServer({ ...limits, cert: readFileSync(tls.cert), key: readFileSync(tls.key) })
      : createServer(limits)
  } catch (error) {
    throw new HostError(
      'invalid',
      `The certificate ${tls?.cert} and its key could not be used. ${messageOf(error)}`,
    )
  }
}

export class WebServer {
  private readonly server: Server
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_WEB_FRAME_BYTES,
    handleProtocols: () => SOCKET_PROTOCOL,
  })
  /** It knows the files that were there at its start, and no other path. */
  private readonly files: ReturnType<typeof sirv>

  constructor(
    private readonly options: WebOptions,
    private readonly needs: ServerNeeds,
  ) {
    this.files = sirv(needs.pageFolder, {
      gzip: true,
      etag: true,
      setHeaders: (response, path) =>
        response.setHeader(
          'Cache-Control',
          path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
        ),
    })
    this.server = serverFor(options)
    this.server.maxConnections = MOST_TCP_CONNECTIONS
    this.server.on('request', (request, response) => {
      this.answer(request, response).catch((error: unknown) => {
        response.setHeader('Connection', 'close')
        const status = statusOf(error)
        sendJson(response, status, { message: messageOf(error), isUnpaired: status === 401 })
      })
    })
    this.server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => {})
      try {
        this.upgrade(request, socket, head)
      } catch (error) {
        const status = statusOf(error)
        socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
          socket.destroy(),
        )
      }
    })
  }

  /** @returns the port */
  async listen(): Promise<number> {
    const { port, listen } = this.options
    await once(this.server.listen(port, listen), 'listening').catch((error: unknown) => {
      const cause =
        errorCode(error) === 'EADDRINUSE'
          ? 'Another program has it. End that one, or choose another port with "reprise web start --port NUMBER".'
          : messageOf(error)
      throw new HostError('failed', `Reprise cannot listen on port ${port} of ${listen}. ${cause}`)
    })
    return (this.server.address() as AddressInfo).port
  }

  close(): void {
    for (const socket of this.sockets.clients) socket.terminate()
    this.server.close()
    this.server.closeAllConnections()
  }

  /** A browser sends `Origin` with every request but a plain GET. */
  private requireOwnPage(
    { headers: { host, origin } }: IncomingMessage,
    mayLackOrigin: boolean,
  ): void {
    if (!isOwnHost(this.options, host))
      throw new Refusal(
        421,
        'Reprise does not answer to this name. If it is yours, give it to "reprise web start --url".',
      )
    if (!(mayLackOrigin && origin === undefined) && !isOwnOrigin(this.options, host, origin))
      throw new Refusal(
        403,
        'Reprise does not answer pages from this address. If it is yours, give it to "reprise web start --url".',
      )
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(new Map(Object.entries(HEADERS)))
    const isReading = request.method === 'GET' || request.method === 'HEAD'
    this.requireOwnPage(request, isReading)
    if (request.url?.startsWith('/api/'))
      return sendJson(response, 200, await answerApi(this.needs, request))
    if (!isReading) throw new Refusal(405, 'Files can only be read.')
    // sirv does not check the numbers in a range, and no file of the page needs one.
    request.headers.range = undefined
    // An update may take the files away under a running host, and sirv leaves that error unheard.
    response.on('pipe', (file) => file.on('error', () => response.destroy()))
    this.files(request, response)
  }

  private upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const { devices, serve } = this.needs
    this.requireOwnPage(request, false)
    const [protocol, credential] = request.headers['sec-websocket-protocol']?.split(/, */) ?? []
    const { id, role } = requireDevice(devices, credential)
    if (request.url !== '/socket' || protocol !== SOCKET_PROTOCOL) throw new Refusal(404, '')
    if (
      devices.connectionsOf(id).length >= MOST_SOCKETS.ofDevice ||
      devices.connections.size >= MOST_SOCKETS.inAll
    )
      throw new Refusal(429, '')
    this.sockets.handleUpgrade(request, socket, head, (opened) => {
      const channel = channelOver(opened, () => devices.saw(id))
      const connection = { device: id, end: channel.close }
      devices.connections.add(connection)
      channel.onClose(() => devices.connections.delete(connection))
      serve(channel, role)
    })
  }
}
