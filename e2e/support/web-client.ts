// A device with no browser, which can send what a browser never would. It talks only to the test's own host.
import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { WebSocket } from 'ws'
import { fromFrame, toFrame } from '../../src/renderer/browser/frames'
import { HostClient } from '../../src/shared/protocol/client'
import { SOCKET_PROTOCOL } from '../../src/shared/protocol/web'
import type { Reprise } from './reprise'

export class WebClient {
  private constructor(
    private readonly reprise: Reprise,
    readonly url: URL,
  ) {}

  static async start(reprise: Reprise, ...flags: string[]): Promise<WebClient> {
    return new WebClient(
      reprise,
      new URL((await reprise.json('web', 'start', '--port', '0', ...flags)).url),
    )
  }

  /** The path goes as it is given. */
  async ask(method: string, path: string, headers: Record<string, string> = {}, body?: object) {
    const { hostname, port, origin } = this.url
    const sent = request({ hostname, port, method, path, headers: { origin, ...headers } })
    sent.end(body && JSON.stringify(body))
    const [response]: IncomingMessage[] = await once(sent, 'response')
    return { status: response.statusCode, body: await text(response) }
  }

  tryCode(code: string, headers = {}) {
    return this.ask('POST', '/api/pair', headers, { code, name: 'Test' })
  }

  /** @returns the credential */
  async pair(role = 'everything', name = role): Promise<string> {
    const { code } = await this.reprise.call('web.pair', { role, name })
    return JSON.parse((await this.tryCode(code)).body).credential
  }

  /** Rejects with the status of a refusal. */
  async socket(
    credential?: string,
    headers: Record<string, string> = { origin: this.url.origin },
  ): Promise<WebSocket> {
    const socket = new WebSocket(
      `ws://${this.url.host}/socket`,
      [SOCKET_PROTOCOL, credential ?? []].flat(),
      { headers },
    )
    socket.binaryType = 'arraybuffer'
    await once(socket, 'open')
    return socket.on('error', () => {})
  }

  async connect(credential: string): Promise<{ client: HostClient; socket: WebSocket }> {
    const socket = await this.socket(credential)
    const client = new HostClient({
      send: (message) => socket.send(toFrame(message)),
      onMessage: (listener) => socket.on('message', (frame) => listener(fromFrame(frame))),
      onClose: (listener) => socket.on('close', listener),
      close: () => socket.close(),
    })
    return { client, socket }
  }
}
