// Serves one client: checks each message, calls its handler, and relays state and terminals.
import { z } from 'zod'
import {
  METHOD_PARAMS,
  type Method,
  type Params,
  type Result,
  terminalSize,
} from '../../shared/methods'
import type { PaneId } from '../../shared/pane'
import { HostError, messageOf } from '../../shared/protocol'
import type { Log } from './log'
import type { StateFeed } from './state-feed'
import type { PaneTerminal, Viewer } from './terminal/contract'
import type { ServerChannel } from './transport/socket'

type Handlers<Names extends Method> = {
  [M in Names]: (
    params: Params<M>,
  ) => Result<M> extends undefined ? unknown : Result<M> | Promise<Result<M>>
}

/** Those whose effect belongs to one connection. */
type ConnectionMethod = 'state.subscribe' | 'terminal.attach' | 'terminal.detach'

export type HostMethods = Handlers<Exclude<Method, ConnectionMethod>>

export interface ServedHost {
  methods: HostMethods
  feed: StateFeed
  terminalOf(paneId: PaneId): PaneTerminal
  log: Log
}

const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.number(), method: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('input'), paneId: z.string(), data: z.instanceof(Uint8Array) }),
  z.object({ type: z.literal('ack'), paneId: z.string(), bytes: z.int().min(0) }),
  terminalSize.extend({ type: z.literal('fit'), paneId: z.string() }),
])

function invoke(handlers: Handlers<Method>, method: string, params: unknown): unknown {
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
  const viewers = new Map<PaneId, Viewer>()
  let unsubscribe: (() => void) | undefined

  const detach = (paneId: PaneId): void => {
    viewers.get(paneId)?.detach()
    viewers.delete(paneId)
  }
  const handlers: Handlers<Method> = {
    ...host.methods,
    'state.subscribe': () => {
      unsubscribe ??= host.feed.subscribe((seq, event) => {
        if (event.kind === 'paneRemoved') detach(event.paneId)
        channel.send({ type: 'event', seq, event })
      })
      return { seq: host.feed.seq, state: host.feed.state }
    },
    'terminal.attach': ({ paneId }) => {
      detach(paneId)
      const viewer = host.terminalOf(paneId).attach((sent) => channel.send({ ...sent, paneId }))
      viewers.set(paneId, viewer)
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
    if (message?.type === 'call') void answer(message.id, message.method, message.params)
    if (message?.type === 'input') viewers.get(message.paneId)?.input(message.data)
    if (message?.type === 'ack') viewers.get(message.paneId)?.ack(message.bytes)
    if (message?.type === 'fit') {
      viewers.get(message.paneId)?.fit({ cols: message.cols, rows: message.rows })
    }
  })
  channel.onClose(() => {
    unsubscribe?.()
    for (const paneId of viewers.keys()) detach(paneId)
  })
}
