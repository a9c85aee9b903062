// Sends each call to where its row in the table of methods says that it runs.

import { HostError, type TerminalMessage } from '../../shared/protocol/messages'
import {
  type Answer,
  METHODS,
  type MethodOn,
  type Params,
  type Result,
  rowOf,
  runsOn,
} from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { savingProblem } from '../../shared/protocol/saving'
import { changesPaneOf, type HostState, type Layout, LOCAL_HOST } from '../../shared/protocol/state'
import { findPane } from '../machine/host/find-pane'
import type { StateFeed } from '../machine/host/state-feed'
import type { Machine, MachineMethod } from '../machine/machine'
import type { Viewer } from '../machine/terminal/contract'
import type { Remotes } from '../remote/remotes'
import type { Caller, HostHandlers, RoutedMethod } from './caller'
import { GUARDS, type Guard } from './guards'
import type { SharedLayout } from './layout/shared-layout'
import { mendWorkspace } from './mend-workspace'
import { PaneNames } from './pane-names'

type BroadcastMethod = MethodOn<'every-machine'>
type OneMachineMethod = Exclude<MachineMethod, BroadcastMethod>

/** The params that routing reads. Each method's schema has those that its row's `on` needs. */
interface Routable {
  host?: string
  pane?: string
  id?: PaneId
  paneId?: PaneId
  focus?: boolean
  name?: string | null
  cwd?: string
}

interface Destination {
  host: string
  /** Params that have been resolved on the way, to replace the caller's. */
  resolved?: object
}

/** How the answers of all machines become one. */
const MERGE: { [M in BroadcastMethod]: (answers: Result<M>[], state: HostState) => Result<M> } = {
  'restore.check': (answers, { notices }) => {
    // A remote's pane has its place in the layout here.
    const message = savingProblem(notices)
    const unsaved = message && { ready: false, reason: 'unsaved' as const, message }
    return {
      ready: answers.every(({ ready }) => ready),
      panes: answers
        .flatMap(({ panes }) => panes)
        .map((pane) => (pane.ready && unsaved ? { ...pane, ...unsaved } : pane)),
      problems: answers.flatMap(({ problems = [] }) => problems),
    }
  },
  'notice.dismiss': () => undefined,
  'terminal.setColours': () => undefined,
}

export interface RouterNeeds {
  feed: StateFeed
  layout: SharedLayout
  local: Machine
  remotes: Pick<Remotes, 'machine' | 'callEach' | 'hostOf'>
  handlers: HostHandlers<MethodOn<'host'>>
}

export class Router {
  private readonly names = new PaneNames(() => this.needs.feed.state)

  constructor(private readonly needs: RouterNeeds) {}

  /** The work starts before this returns, so calls take effect in the order they arrive. */
  route<M extends RoutedMethod>(method: M, params: Params<M>, caller: Caller): Answer<M>
  // The table pairs each name with its own params, which the type checker cannot follow in here.
  route(method: RoutedMethod, params: never, caller: Caller): unknown {
    if (runsOn(method, 'host')) {
      return this.needs.handlers[method](params, {
        ...caller,
        call: async (next, given) => (await this.route(next, given, caller)) as never,
      })
    }
    const guard = GUARDS[method] as Guard<typeof method> | undefined
    guard?.(params, this.needs.feed.state, caller.role)
    if (runsOn(method, 'every-machine')) return this.onEveryMachine(method, params)
    return this.onOneMachine(method, params, caller)
  }

  attach(paneId: PaneId, send: (message: TerminalMessage) => void): Viewer {
    const { state } = this.needs.feed
    const { id, host } = state.panes[paneId] ?? findPane(state, paneId)
    return this.machine(host).attach(id, send)
  }

  private machine(host: string): Machine {
    return host === LOCAL_HOST ? this.needs.local : this.needs.remotes.machine(host)
  }

  private async onEveryMachine<M extends BroadcastMethod>(
    method: M,
    params: Params<M>,
  ): Promise<Result<M>> {
    const { local, remotes } = this.needs
    const answers = [local.call(method, params), ...remotes.callEach(method, params)]
    return MERGE[method](await Promise.all(answers), this.needs.feed.state)
  }

  private onOneMachine(method: OneMachineMethod, given: Routable, caller: Caller): unknown {
    const { host, resolved } = this.destinationOf(method, given, caller.view.layout)
    const { host: _host, focus, ...params }: Routable = { ...given, ...resolved }
    const machine = this.machine(host)
    const send = (): Promise<unknown> =>
      this.withName(method, params, () => machine.call(method, params as never))

    if (method === 'pane.retry' && params.cwd)
      return send().then((pane) => mendWorkspace(this.needs.layout, machine, pane as Pane))
    const { opens } = rowOf(method)
    const paneId = opens && params[opens]
    if (!paneId) return send()
    const holder = this.hostOf(paneId) ?? host
    // A takeover is for a pane that this machine may still have, and then gives up.
    if (holder !== host && method !== 'standby.resume')
      throw new HostError('invalid', `A pane on ${holder} already has the id "${paneId}".`)
    if (focus === false) return send()
    return this.needs.layout.takeTo(caller.view, paneId, send as () => Promise<Pane>)
  }

  /** Refuses a call that would give a pane the name of another. */
  private withName<T>(
    method: OneMachineMethod,
    params: Routable,
    send: () => Promise<T>,
  ): Promise<T> {
    const paneId = params.id ?? params.paneId ?? params.pane ?? ''
    if (params.name && (method === 'pane.create' || method === 'pane.rename'))
      return this.names.give(params.name, paneId, 'Choose another.', send)
    const { closedPanes } = this.needs.feed.state
    const name = method === 'pane.reopen' && closedPanes.find(({ id }) => id === paneId)?.name
    if (!name) return send()
    return this.names.give(name, paneId, 'Rename or close that one, to reopen this one.', send)
  }

  private destinationOf(method: OneMachineMethod, params: Routable, view: Layout): Destination {
    const { state } = this.needs.feed
    switch (METHODS[method].on) {
      case 'own-machine':
        return { host: LOCAL_HOST }
      case 'named-machine':
        return { host: params.host ?? LOCAL_HOST }
      case 'pane-machine': {
        const { id, host } = findPane(state, params.pane ?? '')
        return { host, resolved: { pane: id } }
      }
      case 'closed-pane-machine': {
        const paneId = params.paneId ?? state.closedPanes[0]?.id
        return { host: (paneId && this.hostOf(paneId)) ?? LOCAL_HOST, resolved: { paneId } }
      }
      case 'place-machine':
        return this.placeOf(params as Params<'pane.create'>, view)
    }
  }

  /** With no folder and no workspace given, a new pane goes to the caller's active workspace. */
  private placeOf(request: Params<'pane.create'>, view: Layout): Destination {
    const { state } = this.needs.feed
    const changes = changesPaneOf(state, request.split?.pane)
    const beside =
      request.split &&
      (changes ? { ...changes, id: request.split.pane } : findPane(state, request.split.pane))
    const workspaceOf = (wanted: string | null | undefined): Layout['workspaces'][0] | undefined =>
      view.workspaces.find(({ id }) => id === wanted)
    const active = request.cwd ? undefined : workspaceOf(view.activeWorkspaceId)
    const placeHost = beside?.host ?? workspaceOf(request.workspaceId)?.host
    if (placeHost && request.host && placeHost !== request.host)
      throw new HostError('invalid', `That place is on ${placeHost}, not on ${request.host}.`)
    const host = placeHost ?? request.host ?? active?.host ?? LOCAL_HOST
    const workspaceId = request.workspaceId ?? (active?.host === host ? active.id : undefined)
    const split = beside && { ...request.split, pane: beside.id }
    return { host, resolved: { split, workspaceId, cwd: request.cwd ?? changes?.cwd } }
  }

  /** Of a pane that is open or can be reopened. */
  private hostOf(paneId: PaneId): string | undefined {
    const { panes, closedPanes } = this.needs.feed.state
    const isKnown = Object.hasOwn(panes, paneId) || closedPanes.some(({ id }) => id === paneId)
    return this.needs.remotes.hostOf(paneId) ?? (isKnown ? LOCAL_HOST : undefined)
  }
}
