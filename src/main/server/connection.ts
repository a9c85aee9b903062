// Serves one client: checks each message against its schema and the client's role, and passes it on.

import * as z from 'zod'
import { terminalSize } from '../../shared/protocol/fields'
import { HostError, messageOf } from '../../shared/protocol/messages'
import {
  type Handlers,
  isMethod,
  METHODS,
  type Method,
  type MethodOn,
  parseParams,
  rowOf,
  runsOn,
} from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { allows, type Role } from '../../shared/protocol/roles'
import { savingProblem } from '../../shared/protocol/saving'
import type { StateEvent } from '../../shared/protocol/state'
import type { Log } from '../base/log'
import type { StateFeed } from '../machine/host/state-feed'
import type { Viewer } from '../machine/terminal/contract'
import type { ServerChannel } from '../platform/socket'
import type { SharedLayout, View } from './layout/shared-layout'
import { goToPlace } from './layout/view'
import type { Router } from './router'
import type { Typing } from './typing'

export interface ServedHost {
  feed: StateFeed
  layout: SharedLayout
  router: Pick<Router, 'route' | 'attach'>
  recordOf(paneId: PaneId): unknown
  typing: Typing
  log: Log
}

const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.number(), method: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('input'), paneId: z.string(), data: z.instanceof(Uint8Array) }),
  z.object({ type: z.literal('ack'), paneId: z.string(), bytes: z.int().min(0) }),
  terminalSize.extend({
    type: z.literal('fit'),
    paneId: z.string(),
    yields: z.boolean().optional(),
  }),
])

const deadline = z.object({ notAfter: z.number().optional() })
const target = z.object({ pane: z.string().optional(), host: z.string().optional() })

function requireRole(role: Role, needed: Role, what: string): void {
  if (allows(role, needed)) return
  throw new HostError(
    'forbidden',
    `This connection has the role "${role}", and ${what} needs "${needed}".`,
  )
}

/** Checks a call as it came off the wire, and runs it. */
function invoke(connection: Connection, method: string, params: unknown): unknown {
  if (!isMethod(method))
    throw new HostError('unknown-method', `This host has no "${method}". Update or restart it.`)
  const { role, tool } = rowOf(method)
  const isAsTool = connection.role === 'agent' && tool && !allows('agent', role)
  if (!isAsTool) requireRole(connection.role, role, method)
  const parsed = parseParams(method, params)
  for (const name of isAsTool ? Object.keys(parsed) : []) {
    if (!(name in { ...tool?.given, ...tool?.newIds }))
      requireRole(connection.role, role, `"${name}" in ${method}`)
  }
  return connection.run(method, parsed as never)
}

class Connection {
  role: Role = 'watch'
  private view: View
  /** By the id that their messages carry, which is the pane's unless the client chose another. */
  private readonly viewers = new Map<string, { paneId: PaneId; viewer: Viewer }>()
  /** `seq` numbers this connection's events, which are not all the feed's once it has its own view. */
  private subscription: { seq: number; withRecords: boolean } | null = null

  private readonly handlers: Handlers<MethodOn<'connection'>> = {
    'state.subscribe': ({ records = false }) => {
      if (records) requireRole(this.role, 'everything', "reading panes' records")
      const { seq, state } = this.host.feed
      this.subscription = { seq: this.subscription?.seq ?? seq, withRecords: records }
      const panes = Object.values(state.panes).map((pane) => [pane.id, this.shown(pane)])
      return {
        seq: this.subscription.seq,
        state: { ...state, layout: this.view.shown, panes: Object.fromEntries(panes) },
      }
    },
    'terminal.attach': ({ paneId, viewerId = paneId }) => {
      this.detach(viewerId)
      const viewer = this.host.router.attach(paneId, (sent) =>
        this.channel.send({ ...sent, paneId: viewerId }),
      )
      this.viewers.set(viewerId, { paneId, viewer })
    },
    'terminal.detach': ({ paneId }) => this.detach(paneId),
    'connection.ownView': ({ place }) => {
      this.takeOwnView()
      if (place) this.host.layout.aim(this.view, (layout) => goToPlace(layout, place))
    },
    'connection.lowerRole': ({ role }) => {
      requireRole(this.role, role, 'a higher role')
      this.setRole(role)
    },
  }

  constructor(
    private readonly channel: ServerChannel,
    private readonly host: ServedHost,
  ) {
    this.view = host.layout.main
  }

  serve(role: Role, hasOwnView: boolean): void {
    this.setRole(role)
    if (hasOwnView) this.takeOwnView()
    const unsubscribe = this.host.feed.subscribe((_seq, event) => this.stateChanged(event))
    this.channel.onMessage((message) => this.receive(message))
    this.channel.onClose(() => {
      unsubscribe()
      this.host.layout.closeView(this.view)
      for (const viewerId of this.viewers.keys()) this.detach(viewerId)
    })
  }

  run(method: Method, params: never): unknown {
    if (runsOn(method, 'connection')) return this.handlers[method](params)
    return this.host.router.route(method, params, { role: this.role, view: this.view })
  }

  private setRole(role: Role): void {
    this.role = role
    if (role === 'everything') return
    // The main view is shared and stored, so a lesser role does not get to move it.
    this.takeOwnView()
    if (this.subscription) this.subscription.withRecords = false
  }

  private takeOwnView(): void {
    if (this.view !== this.host.layout.main) return
    this.view = this.host.layout.openView((layout) =>
      this.sendEvent({ kind: 'patch', patch: { layout } }),
    )
  }

  private receive(received: unknown): void {
    // Anything else may come from a newer client.
    const message = clientMessage.safeParse(received).data
    if (!message) return
    const isLate = (deadline.safeParse(received).data?.notAfter ?? Infinity) < performance.now()
    if (message.type === 'call') {
      void this.answer(message.id, message.method, message.params, isLate)
      return
    }
    const viewer = this.viewers.get(message.paneId)?.viewer
    if (message.type === 'ack') viewer?.ack(message.bytes)
    if (this.role !== 'everything') return
    if (message.type === 'input' && !isLate) {
      viewer?.input(message.data)
      this.host.typing.noteKey()
    }
    if (message.type === 'fit')
      viewer?.fit({
        cols: message.cols,
        rows: message.rows,
        ...(message.yields && { yields: true }),
      })
  }

  private async answer(
    id: number,
    method: string,
    params: unknown,
    isLate: boolean,
  ): Promise<void> {
    try {
      if (isLate) throw new HostError('failed', 'The link stalled, so it was not typed.')
      const result = invoke(this, method, params)
      // A ready result is sent at once, so that no event can overtake the snapshot it follows.
      const value = result instanceof Promise ? await result : result
      const unsaved = this.unsavedAfter(method, params)
      this.channel.send({ type: 'result', id, value, ...(unsaved && { unsaved }) })
    } catch (error) {
      const isExpected = error instanceof HostError
      if (!isExpected)
        this.host.log(`${method} failed: ${error instanceof Error ? error.stack : error}`)
      const code = isExpected ? error.code : 'failed'
      this.channel.send({ type: 'error', id, code, message: messageOf(error) })
    }
  }

  /** Why a change is only in memory: here, or on the machine that the call named. */
  private unsavedAfter(method: string, params: unknown): string | null {
    const { notices, panes } = this.host.feed.state
    if (notices.length === 0 || !isMethod(method) || METHODS[method].role === 'watch') return null
    const { pane = '', host = panes[pane]?.host } = target.safeParse(params).data ?? {}
    return savingProblem(notices, host) ?? savingProblem(notices)
  }

  private stateChanged(event: StateEvent): void {
    if (event.kind === 'paneRemoved') {
      for (const [viewerId, { paneId }] of this.viewers)
        if (paneId === event.paneId) this.detach(viewerId)
    }
    // The feed's layout is the main view's, and each patch holds one part of the state.
    if (event.kind === 'patch' && event.patch.layout && this.view !== this.host.layout.main) return
    this.sendEvent(event.kind === 'pane' ? { ...event, pane: this.shown(event.pane) } : event)
  }

  private sendEvent(event: StateEvent): void {
    if (this.subscription) this.channel.send({ type: 'event', seq: ++this.subscription.seq, event })
  }

  /** The record goes in the same message as the pane, so that a client's copy never lacks it. */
  private shown(pane: Pane): Pane & { record?: unknown } {
    return this.subscription?.withRecords ? { ...pane, record: this.host.recordOf(pane.id) } : pane
  }

  private detach(viewerId: string): void {
    this.viewers.get(viewerId)?.viewer.detach()
    this.viewers.delete(viewerId)
  }
}

/** @param role the most that this client may do. The client can lower it, and never raise it. */
export function serveConnection(
  channel: ServerChannel,
  host: ServedHost,
  role: Role,
  { hasOwnView = false } = {},
): void {
  new Connection(channel, host).serve(role, hasOwnView)
}
