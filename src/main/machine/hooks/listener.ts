// The loopback HTTP listener that agents' hooks and the shims call.

import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Log } from '../../base/log'
import { decodeText } from '../../base/text'
import { hashToken } from '../launch/tokens'
import { MAX_BODY_BYTES } from '../store/spool-files'

export interface HookRequest {
  /** The process that sent it, where the forwarder can tell. */
  pid: number | null
  /** The same on a request and on its spooled copy. */
  eventId: string | null
  body: unknown
}

interface LiveRequest extends HookRequest {
  /** False once the sender has given up on the answer. */
  isWaiting(): boolean
}

export interface HookResponse {
  status: number
  body?: object
}

/** Given a token's hash, gives the handler for that token, or nothing if it is wrong or stale. */
export type Route = (tokenHash: string) => ((request: LiveRequest) => Promise<HookResponse>) | null

export interface HookListener {
  /** The address of the `hook` route; the others are beside it. */
  url: string
  close(): void
}

export function refusal(status: number, error: string): HookResponse {
  return { status, body: { error } }
}

export function parsePid(text: unknown): number | null {
  return typeof text === 'string' && /^[1-9]\d{0,9}$/.test(text) ? Number(text) : null
}

/** Null once the body passes the limit. */
function readBody(request: IncomingMessage): Promise<Buffer | null> {
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return Promise.resolve(null)
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    request.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size > MAX_BODY_BYTES) resolve(null)
      else chunks.push(chunk)
    })
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject)
  })
}

async function respond(
  request: IncomingMessage,
  routes: Map<string, Route>,
): Promise<HookResponse> {
  if (request.headers.origin !== undefined) return refusal(403, 'Web pages may not call this.')
  const route = routes.get(request.url ?? '')
  if (!route) return refusal(404, 'No such route.')
  if (request.method !== 'POST') return refusal(405, 'Use POST.')
  const token = /^Bearer (\S+)$/.exec(request.headers.authorization ?? '')?.[1]
  const handle = token && route(hashToken(token))
  if (!handle) return refusal(401, 'The token is wrong, or its launch has ended.')

  const bytes = await readBody(request)
  if (!bytes) return refusal(413, `The body is over ${MAX_BODY_BYTES} bytes.`)
  let body: unknown
  try {
    body = JSON.parse(decodeText(bytes))
  } catch {
    return refusal(400, 'The body is not JSON.')
  }
  const eventId = request.headers['x-reprise-event']?.toString() ?? null
  const isWaiting = (): boolean => request.socket.writable
  return handle({ pid: parsePid(request.headers['x-reprise-pid']), eventId, body, isWaiting })
}

export async function startHookListener(
  routes: { hook: Route; launch: Route },
  log: Log,
): Promise<HookListener> {
  const byPath = new Map(Object.entries(routes).map(([name, route]) => [`/v1/${name}`, route]))
  const server = createServer({ requestTimeout: 10_000 }, async (request, response) => {
    const { status, body } = await respond(request, byPath).catch((error: unknown) => {
      log(`A hook failed: ${error instanceof Error ? error.stack : error}`)
      return refusal(500, 'The host failed; see its log.')
    })
    response.writeHead(status, { 'content-type': 'application/json' })
    response.end(body && JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  server.on('error', (error) => log(`The hook listener failed to accept: ${error.message}`))
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1/hook`,
    close: () => server.close().closeAllConnections(),
  }
}
