// One remote machine as the local host sees it: its link, its last state, and its panes.
import { isDeepStrictEqual } from 'node:util'
import type { HostClient } from '../../shared/protocol/client'
import {
  HostError,
  messageOf,
  PROTOCOL_VERSION,
  type TerminalMessage,
} from '../../shared/protocol/messages'
import type { Method, Params, Result } from '../../shared/protocol/methods'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { paneSchema } from '../../shared/protocol/pane-schemas'
import type { HostSetup, LinkState, RemoteInfo } from '../../shared/protocol/remote'
import { savingProblem } from '../../shared/protocol/saving'
import type { HostInfo } from '../../shared/protocol/state'
import { pollUntil } from '../base/async'
import type { StoredRemote } from '../machine/store/stored-remote'
import type { Viewer } from '../machine/terminal/contract'
import { adviceFrom, withAdviceFrom } from './advice'
import {
  agentRefusal,
  callRefusal,
  downgradeRefusal,
  missingCapabilities,
  readinessCaveats,
} from './compatibility'
import { viewOfCopy } from './copy-view'
import { checkedResult, labelled, type RemoteState, remoteStateSchema } from './incoming'
import type { LastSessionList } from './last-session-list'
import { LinkError } from './link-contract'
import type { LiveLink } from './live-link'
import { PaneCopies } from './pane-copies'
import { PaneReconciler } from './pane-reconciler'
import { PortForwards } from './port-forwards'
import { ReconnectingLink } from './reconnecting-link'
import { RelayedViewer, type RelaySource } from './relayed-viewer'
import type { RemoteOwner } from './remote-owner'
import type { RemotePlaces } from './remote-places'
import { SessionListRefresher } from './session-list-refresher'
import { ShellGuard } from './shell-guard'
import type { Transport } from './transport'
import { transportFor } from './transports'

/** A link that has closed is shown as down once ssh has said why, or after half a second. */
const LINK_NEWS_MS = 2000

export class Remote implements RelaySource {
  readonly name: string
  readonly link: ReconnectingLink
  readonly panes: PaneCopies
  readonly forwards = new PortForwards()
  isUpdating = false
  setup: HostSetup | null = null
  private state: RemoteState | null = null
  /** The link that `state` came over, once it has been taken into use. */
  private current: LiveLink | null = null
  private readonly viewers = new Set<RelayedViewer>()
  private readonly shellGuard = new ShellGuard(() => this.commit())
  private readonly reconciler: PaneReconciler
  /** Panes, with their pids, that ran on while this host was down. Null until the first link. */
  private survivors: Map<PaneId, number | null> | null = null
  private shown = new Set<PaneId>()
  private readonly refresher = new SessionListRefresher(() => this.listSessions({ fresh: true }))

  constructor(
    private stored: StoredRemote,
    private readonly owner: RemoteOwner,
    readonly places: RemotePlaces,
    readonly lastSessions: LastSessionList,
  ) {
    this.name = stored.name
    this.panes = new PaneCopies(places, stored.panes, (paneId) => owner.hasPane(paneId))
    this.reconciler = new PaneReconciler({
      name: this.name,
      panes: this.panes,
      isMoving: (paneId) => owner.isMoving(paneId),
      mustWait: (pane) => Boolean(this.refusalFor(pane) || (pane.agent && owner.asksFirst())),
      resume: (paneId) => this.resume(paneId, { automatic: true }),
      isCurrent: (client) => this.current?.client === client,
      changed: () => this.commit(),
    })
    this.link = new ReconnectingLink({
      open: (signal, progress) => owner.openLink(this.stored, signal, progress),
      handshake: (live) => this.handshake(live),
      changed: () => this.linkChanged(),
    })
  }

  get info(): HostInfo | null {
    return this.stored.info
  }

  get transport(): Transport {
    return transportFor(this.stored.destination)
  }

  get linkState(): LinkState {
    return this.isUpdating && this.link.state === 'connected' ? 'updating' : this.link.state
  }

  reaches(destination: string, sshArgs: string[]): boolean {
    return isDeepStrictEqual([destination, sshArgs], [this.stored.destination, this.stored.sshArgs])
  }

  describe(): RemoteInfo {
    const { name, link, info } = this
    const waitingFor = (link.live && this.state?.stopping?.waitingFor.length) || 0
    const label =
      waitingFor > 0
        ? `Waiting for ${waitingFor} working agent${waitingFor > 1 ? 's' : ''}`
        : 'Stopping the old host'
    return {
      name,
      destination: this.stored.destination,
      state: this.linkState,
      message: link.message,
      progress: this.linkState === 'updating' ? { label, fraction: null } : link.progress,
      retryAt: link.retryAt,
      roundTripMs: link.live?.roundTrip.shownMs ?? null,
      info,
      missingCapabilities: missingCapabilities(info),
      updateRefusal:
        this.linkState === 'connected' && info
          ? downgradeRefusal(name, info)
          : `${name} is ${this.linkState}.`,
      agents: this.state?.agents ?? [],
      setup: this.setup,
      forwards: this.forwards.list(),
      idleWarning: this.transport.idleWarning,
    }
  }

  /** Why its changes are not reaching its disk, as last seen. */
  savingProblem(): string | null {
    return savingProblem(this.state?.notices ?? [])
  }

  /** For a stop that it did not answer, or answered as 0.1.0 does, with nothing. */
  lastSeenStopProblems(): string[] {
    const unheard = this.state?.stopping ? null : 'The link was lost before its host began to stop.'
    return [this.savingProblem(), unheard].filter((problem) => problem !== null)
  }

  requireLink(): LiveLink {
    const { live, message } = this.link
    if (live && !live.isStalled) return live
    const why = live ? 'It has stopped answering.' : (message ?? 'It is still connecting.')
    throw new HostError('failed', `${this.name} is out of reach. ${why}`)
  }

  /** Waits for the try under way, which ends by itself: a silent one is given up, a prompt is not. */
  async untilConnected(): Promise<void> {
    await pollUntil(() => this.link.state !== 'connecting', Infinity)
    this.requireLink()
  }

  /** Sends only what the handshake says the remote can do, and returns only what fits the table. */
  async call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const live = this.requireLink()
    const refusal = this.state && callRefusal(this.name, this.state.info, method, params)
    if (refusal) throw new HostError('failed', refusal)
    try {
      const answer = checkedResult(this.name, method, await live.client.call(method, params))
      return withAdviceFrom(this.name, answer)
    } catch (error) {
      if (!(error instanceof HostError)) throw error
      if (error.code !== 'disconnected')
        throw new HostError(error.code, adviceFrom(this.name, error.message))
      // The caller looks at the link's state next, to decide whether to wait and ask again.
      await pollUntil(() => this.link.live !== live, LINK_NEWS_MS)
      // To our own client that code would mean that we are gone.
      throw new HostError('failed', `The link to ${this.name} was lost before it answered.`)
    }
  }

  /** Throws unless this link's handshake lists the agent. Call it before asking for any start. */
  requireAgent(agent: string | null, sessionId: string | null = null): void {
    this.requireLink()
    const refusal = this.refusalFor({ agent, sessionId })
    if (refusal) throw new HostError('failed', refusal)
  }

  view(paneId: PaneId): Pane {
    const copy = this.panes.copies.get(paneId)
    if (!copy) throw new HostError('not-found', `${this.name} has no pane ${paneId}.`)
    const pane = viewOfCopy(withAdviceFrom(this.name, copy.view), {
      host: this.name,
      link: this.linkState,
      linkProblem: this.link.message,
      tooOld: this.refusalFor(copy.view),
      lost: this.reconciler.lost.get(paneId) ?? null,
      survived: copy.view.pid !== null && this.survivors?.get(paneId) === copy.view.pid,
      setupWarnings: [
        ...(this.setup?.warnings ?? []).map((warning) => `${this.name}: ${warning}`),
        ...readinessCaveats(this.name, this.state?.info),
      ],
    })
    return this.holdsKeys ? pane : this.shellGuard.describe(pane)
  }

  keepsBack(paneId: PaneId, data: Uint8Array): boolean {
    const copy = this.holdsKeys ? null : this.panes.copies.get(paneId)
    return copy ? this.shellGuard.keepsBack(copy.view, data) : false
  }

  async openShell(pane: PaneId): Promise<void> {
    if (this.holdsKeys) await this.call('pane.openShell', { pane })
    else this.shellGuard.open(this.view(pane))
  }

  private get holdsKeys(): boolean {
    return this.state?.info.capabilities.includes('keys.v1') ?? true
  }

  /** The only request that resumes a pane there. It carries the record, in case that was lost. */
  async resume(paneId: PaneId, options: Omit<Params<'records.resume'>, 'record'>): Promise<void> {
    await this.reconciler.closing.get(paneId)
    const copy = this.panes.copies.get(paneId)
    if (!copy) return
    this.requireAgent(copy.view.agent, copy.view.sessionId)
    await this.call('records.resume', { record: copy.record, ...options })
  }

  /** Hides the pane at once. The remote hears now, or when it is next in reach. */
  async close(paneId: PaneId): Promise<void> {
    this.reconciler.lost.delete(paneId)
    this.panes.hide(paneId, false)
    this.commit()
    this.reconcile()
    if (this.isConnected()) await this.reconciler.closing.get(paneId)
  }

  /** Drops the copy of a pane that has gone to another machine. Its place stays. */
  disown(paneId: PaneId): void {
    this.reconciler.lost.delete(paneId)
    this.panes.forget(paneId)
    this.commit()
  }

  /** Whether the remote itself has the pane, as last seen, even one whose id is taken here. */
  announces(paneId: PaneId): boolean {
    return this.state !== null && Object.hasOwn(this.state.panes, paneId)
  }

  /** Takes in a pane that was passed over while another machine had its id. */
  lookAgain(): void {
    this.reconcile()
  }

  /** A close that the remote has not heard of is simply taken back. */
  async reopen(paneId: PaneId): Promise<Pane> {
    const closed = this.panes.copies.get(paneId)?.closed
    if (!closed) throw new HostError('not-found', `There is no closed pane "${paneId}".`)
    if (closed.delivered || this.reconciler.closing.has(paneId)) await this.resume(paneId, {})
    this.panes.show(paneId)
    this.commit()
    return this.view(paneId)
  }

  attach(paneId: PaneId, send: (message: TerminalMessage) => void): Viewer {
    const viewer = new RelayedViewer(paneId, this, send)
    this.viewers.add(viewer)
    return viewer
  }

  clientFor(paneId: PaneId): HostClient | null {
    return this.current && this.state && Object.hasOwn(this.state.panes, paneId)
      ? this.current.client
      : null
  }

  isConnected(): boolean {
    return this.link.state === 'connected'
  }

  forget(viewer: RelayedViewer): void {
    this.viewers.delete(viewer)
  }

  /** Out of reach, it answers with the last list that it saw. */
  async listSessions(request: Params<'history.list'>): Promise<Result<'history.list'>> {
    try {
      const answer = await this.call('history.list', request)
      const list = answer && {
        ...answer,
        sessions: answer.sessions.map((session) => labelled(this.name, session)),
        stale: null,
      }
      this.lastSessions.remember(request, list)
      return list
    } catch (error) {
      if (this.isConnected()) throw error
      const list = this.lastSessions.stale(request, messageOf(error))
      return list.digest === request.unless ? null : list
    }
  }

  async refreshSetup(change: Params<'host.setUp'> = {}): Promise<HostSetup> {
    this.setup = await this.call('host.setUp', change)
    this.commit()
    return this.setup
  }

  /** Stores what has changed, then shows it: panes before the layout that names them. */
  commit(): void {
    if (this.panes.isDirty)
      this.owner.stage({ ...this.stored, panes: [...this.panes.copies.values()] })
    this.panes.isDirty = false
    const open = this.panes.open().map(({ view }) => this.view(view.id))
    const before = this.shown
    this.shown = new Set(open.map(({ id }) => id))
    const removed = [...before].filter((id) => !this.shown.has(id))
    this.owner.show({ open, places: this.places, removed })
    for (const viewer of this.viewers) viewer.follow()
    this.refresher.follow(this.isConnected() ? open : null)
  }

  private refusalFor({ agent, sessionId }: Pick<Pane, 'agent' | 'sessionId'>): string | null {
    return this.current && this.state
      ? agentRefusal(this.name, this.state.info, agent, sessionId)
      : null
  }

  private async handshake(live: LiveLink): Promise<void> {
    const onState = (raw: unknown): void => {
      if (live.abandoned) return
      const previous = this.state
      const state = remoteStateSchema.parse(raw)
      this.state = { ...state, notices: withAdviceFrom(this.name, state.notices) }
      if (this.current !== live) return
      this.owner.showNotices(this.name, this.state.notices, previous?.notices ?? [])
      this.reconcile()
    }
    await live.client.subscribe(onState, { records: true })
    const info = this.state?.info
    if (info && info.protocol !== PROTOCOL_VERSION) {
      const message = `${this.name} runs Reprise ${info.version}, whose protocol this one (version ${PROTOCOL_VERSION}) cannot speak.`
      throw new LinkError('lasting', message)
    }
    // Before any record is handed back, since one may be such an agent's.
    await this.defineAgents(live.client)
  }

  /** After a failure the remote's handshake lacks those agents, so their panes are not sent. */
  async defineAgents(client = this.current?.client): Promise<void> {
    const agents = this.owner.customAgents()
    if (Object.keys(agents).length === 0 || !this.state) return
    if (callRefusal(this.name, this.state.info, 'agents.define', { agents })) return
    await client
      ?.call('agents.define', { agents })
      .catch((error: unknown) => this.owner.log(`${this.name}: ${messageOf(error)}`))
  }

  private linkChanged(): void {
    const { live } = this.link
    const isNew = live !== null && live !== this.current
    this.current = live
    if (isNew && this.state) this.takeIntoUse(live, this.state)
    else this.commit()
  }

  private takeIntoUse(live: LiveLink, state: RemoteState): void {
    const { info, report } = state
    const hasRestored = report !== null && report.at !== this.stored.reportedAt
    const wasKnown = this.stored.info !== null
    const ranOn = this.stored.info?.pid === info.pid && !hasRestored
    this.stored = { ...this.stored, info, reportedAt: report?.at ?? null }
    this.panes.isDirty = true
    this.reconciler.lost.clear()
    const present = Object.values(state.panes).flatMap(
      (pane) => paneSchema.safeParse(pane).data ?? [],
    )
    this.survivors ??= new Map(ranOn ? present.map(({ id, pid }) => [id, pid]) : [])
    this.reconcile()
    if ((wasKnown && hasRestored) || this.reconciler.lost.size > 0) {
      this.owner.report(this.name, report?.cause ?? 'reboot', [...this.shown])
    }
    this.owner.showNotices(this.name, state.notices, [])
    const colours = this.owner.colours()
    const extras = [
      this.refreshSetup(),
      this.forwards.reopen(live.link).then(() => this.commit()),
      colours && this.call('terminal.setColours', colours),
    ]
    for (const extra of extras)
      extra?.catch((error) => this.owner.log(`${this.name}: ${messageOf(error)}`))
  }

  private reconcile(): void {
    if (this.state && this.current) this.reconciler.reconcile(this.state, this.current.client)
  }
}
