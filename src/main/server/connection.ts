// Serves one client: checks each message, calls its handler, and relays state and terminals.

import * as z from 'zod'
import { HostError, messageOf, type TerminalMessage } from '../../shared/protocol/messages'
import type { Handlers } from '../../shared/protocol/methods'
import { METHOD_PARAMS, type Method, terminalSize } from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import type { Log } from '../base/log'
import type { StateFeed } from '../machine/host/state-feed'
import type { Viewer } from '../machine/terminal/contract'
import type { ServerChannel } from '../platform/socket'

/** Those whose effect belongs to one connection. */
type ConnectionMethod = 'state.subscribe' | 'terminal.attach' | 'terminal.detach'

export interface ServedHost {
  methods: Handlers<Exclude<Method, ConnectionMethod>>
  feed: StateFeed
  attach(paneId: PaneId, send: (message: TerminalMessage) => void): Viewer
  recordOf(paneId: PaneId): unknown
  log: Log
}

const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.number(), method: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('input'), paneId: z.string(), data: z.instanceof(Uint8Array) }),
  z.object({ type: z.literal('ack'), paneId: z.string(), bytes: z.int().min(0) }),
  terminalSize.extend({ type: z.literal('fit'), paneId: z.string() }),
])

const deadline = z.object({ notAfter: z.number().optional() })

export function invoke(handlers: Handlers<Method>, method: string, params: unknown): unknown {
  if (!Object.hasOwn(METHOD_PARAMS, method)) {
    throw new HostError('unknown-method', `This host has no "${method}". Update or restart it.`)
  }
  const parsed = METHOD_PARAMS[method as Method].safeParse(params ?? {})
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`)
    throw new HostError('invalid', problems.join('; '))
  }
  return (handlers[method as Method] as (params: unknown) => unknown)(parsed.data)
}

export function serveConnection(channel: ServerChannel, host: ServedHost): void {
  /** By the id that their messages carry, which is the pane's unless the client chose another. */
  const viewers = new Map<string, { paneId: PaneId; viewer: Viewer }>()
  let unsubscribe: (() => void) | undefined

  const detach = (viewerId: string): void => {
    viewers.get(viewerId)?.viewer.detach()
    viewers.delete(viewerId)
  }
  const stopWatchingPanes = host.feed.subscribe((_seq, event) => {
    if (event.kind !== 'paneRemoved') return
    for (const [viewerId, { paneId }] of viewers) if (paneId === event.paneId) detach(viewerId)
  })
  const handlers: Handlers<Method> = {
    ...host.methods,
    'state.subscribe': ({ records }) => {
      // In the same message as the pane, so that a copy is never a pane without its record.
      const shown = (pane: Pane): Pane & { record?: unknown } =>
        records ? { ...pane, record: host.recordOf(pane.id) } : pane
      unsubscribe ??= host.feed.subscribe((seq, change) => {
        const event = change.kind === 'pane' ? { ...change, pane: shown(change.pane) } : change
        channel.send({ type: 'event', seq, event })
      })
      const { seq, state } = host.feed
      const panes = Object.fromEntries(
        Object.values(state.panes).map((pane) => [pane.id, shown(pane)]),
      )
      return { seq, state: { ...state, panes } }
    },
    'terminal.attach': ({ paneId, viewerId = paneId }) => {
      detach(viewerId)
      const viewer = host.attach(paneId, (sent) => channel.send({ ...sent, paneId: viewerId }))
      viewers.set(viewerId, { paneId, viewer })
    },
    'terminal.detach': ({ paneId }) => detach(paneId),
  }

  const answer = async (id: number, method: string, params: unknown): Promise<void> => {
    try {
      const result = invoke(handlers, method, params)
      // A ready result is sent at once, so that no event can overtake the snapshot it follows.
      channel.send({ type: 'result', id, value: result instanceof Promise ? await result : result })
    } catch (error) {
      const expected = error instanceof HostError
      if (!expected) host.log(`${method} failed: ${error instanceof Error ? error.stack : error}`)
      const code = expected ? error.code : 'failed'
      channel.send({ type: 'error', id, code, message: messageOf(error) })
    }
  }

  channel.onMessage((received) => {
    // Anything else may come from a newer client.
    const message = clientMessage.safeParse(received).data
    if (!message) return
    const isLate = (deadline.safeParse(received).data?.notAfter ?? Infinity) < performance.now()
    if (message.type === 'call') {
      const { id, method, params } = message
      if (isLate)
        channel.send({
          type: 'error',
          id,
          code: 'failed',
          message: 'The link stalled, so it was not typed.',
        })
      else void answer(id, method, params)
      return
    }
    const viewer = viewers.get(message.paneId)?.viewer
    if (message.type === 'input' && !isLate) viewer?.input(message.data)
    if (message.type === 'ack') viewer?.ack(message.bytes)
    if (message.type === 'fit') viewer?.fit({ cols: message.cols, rows: message.rows })
  })
  channel.onClose(() => {
    unsubscribe?.()
    stopWatchingPanes()
    for (const viewerId of viewers.keys()) detach(viewerId)
  })
}
