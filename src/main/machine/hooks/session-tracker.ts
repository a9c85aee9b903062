// Brings each pane the evidence of its agent's session: hooks, the spool, and the agent's own files.
import { resolve } from 'node:path'
import { isInFolder } from '../../../shared/protocol/history'
import type { AgentDescriptor, AgentEvent, Container } from '../../agents/descriptor'
import { pathOutside, sharedPath } from '../../agents/kit/container'
import { findAgent } from '../../agents/lookup'
import { SerialQueue } from '../../base/async'
import { type ProcessSnapshot, processTable, processTree } from '../../platform/processes'
import type { AgentStores } from '../agent-stores/agent-stores'
import type { LoginEnvironment } from '../environment/login-environment'
import { applyRecorded } from '../environment/variables'
import { processesOfRun } from '../launch/run-processes'
import type { LivePane, OpenPanes } from '../pane/live-pane'
import type { AgentReport } from '../pane/state/events'
import type { PaneRecord, Run } from '../store/records'
import type { Store } from '../store/store'
import { type HookRequest, type HookResponse, type Route, refusal } from './listener'
import { identifyReporter, isFromSharedDaemon } from './reporter'
import { panesInSpool, readSpool } from './spool'

/** Longer than a request that timed out can still be waiting in the listener's queue. */
const SPOOLED_MEMORY_MS = 10_000
/** An agent logs the end of its turn once the hook has been answered. */
const LOGGED_AFTER_HOOK_MS = 100
/** In the spool, a shared daemon's events have this in place of a pane's id. */
const SHARED = 'shared'

export interface TrackerNeeds {
  panes: OpenPanes
  store: Pick<Store, 'commit'>
  stores: AgentStores
  login: LoginEnvironment
  spoolFolder: string
}

/** A container's folders are not this machine's, apart from those in its home. */
function withOwnPaths(event: AgentEvent, container: Container | undefined): AgentEvent {
  if (!container) return event
  const { id, store } = event.session
  const own =
    store &&
    (pathOutside(container, store) ?? (isInFolder(resolve(store), container.home) ? store : null))
  return { ...event, cwd: undefined, session: { id, store: own } }
}

export class SessionTracker {
  /** A pane's evidence is applied in the order that it came, however long each piece takes. */
  private readonly queues = new WeakMap<LivePane, SerialQueue>()
  /** When each spooled event was applied, by token and event id, in case its request also arrives. */
  private readonly appliedFromSpool = new Map<string, number>()
  /** Likewise for each request, whose forwarder spools it too if the answer is late or a 503. */
  private readonly appliedFromRequest = new Map<string, number>()
  /** Spool files stay while the disk refuses commits; applied again, they would undo newer events. */
  private readonly lastSpooled = new WeakMap<LivePane, Set<string>>()

  constructor(private readonly needs: TrackerNeeds) {}

  readonly route: Route = (tokenHash) => {
    const pane = this.needs.panes.values().find(({ agent }) => agent?.tokenHash === tokenHash)
    if (!pane) return null
    return (request) =>
      this.inOrder(pane, async (): Promise<HookResponse> => {
        await this.applySpooled(pane)
        const spooledAt = this.appliedFromSpool.get(`${tokenHash} ${request.eventId}`) ?? -Infinity
        if (performance.now() - spooledAt < SPOOLED_MEMORY_MS) return { status: 204 }
        if (pane.agent?.tokenHash !== tokenHash) return refusal(401, 'The launch has ended.')
        // After a 503 the forwarder spools the event, in case the host dies before the disk recovers.
        const isStored = await this.applyHook(pane, request, false)
        if (request.eventId)
          this.appliedFromRequest.set(`${tokenHash} ${request.eventId}`, performance.now())
        return isStored ? { status: 204 } : refusal(503, 'The change could not be stored.')
      })
  }

  /** Settles once every event that has reached the host, by request or by spool, is in the record. */
  catchUp(pane: LivePane): Promise<void> {
    return this.inOrder(pane, () => this.applySpooled(pane))
  }

  /**
   * For a typed agent whose process has gone. Its last hooks are read first.
   * @param status as its shell reports it; null when nothing saw it
   */
  async agentEnded(pane: LivePane, status: number | null): Promise<void> {
    const tokenHash = pane.agent?.tokenHash
    if (!tokenHash) return
    await this.catchUp(pane)
    pane.dispatch({ kind: 'agent-ended', tokenHash, status })
  }

  async drainSpool(): Promise<void> {
    const { panes, spoolFolder } = this.needs
    const waiting = panesInSpool(spoolFolder)
    for (const paneId of waiting) {
      if (panes.has(paneId)) continue
      for (const { request, remove } of readSpool(spoolFolder, paneId)) {
        remove()
        if (paneId === SHARED && request) this.applyShared(request.body)
      }
    }
    const hasEvents = (pane: LivePane): boolean =>
      (pane.record.run?.launch.container ? panesInSpool(this.spoolOf(pane)) : waiting).has(pane.id)
    await Promise.all(
      panes
        .values()
        .filter(hasEvents)
        .map((pane) => this.catchUp(pane)),
    )
  }

  /** Looks for the session on screen in evidence other than hooks. */
  async observeSession(
    pane: LivePane,
    snapshot: ProcessSnapshot = processTable.snapshot(),
  ): Promise<void> {
    const { agent, record, terminalTitle } = pane.state
    if (!agent?.descriptor.observeSession) return
    const { descriptor, invocation, pid, tokenHash } = agent
    const processes = processTree(await snapshot.list(), pid)
    // Outside the pane's queue, so that a slow store holds up no hook.
    const seen = { processes, terminalTitle, env: invocation.env }
    const session = await this.needs.stores.observeSession(descriptor, seen)
    if (!session) return
    await this.inOrder(pane, async () => {
      const { run } = pane.record
      const onScreen = run?.session?.id
      // A hook that has named a session meanwhile is the newer evidence.
      const isStale = onScreen !== record.run?.session?.id || pane.agent?.tokenHash !== tokenHash
      if (!run || isStale || session.id === onScreen) return
      await this.report(pane, run, descriptor, { session, claim: 'observed' })
    })
  }

  /** In mid-turn, looks in the agent's store for a change of status that no hook reports. */
  async observeStatus(pane: LivePane): Promise<void> {
    const { agent } = pane
    const session = pane.record.run?.session
    if (!agent?.reportedAt || !agent.descriptor.observeStatus || !session) return
    if (agent.status === 'idle') return
    const { descriptor, invocation, reportedAt, tokenHash } = agent
    const status = await this.needs.stores.observeStatus(
      descriptor,
      session,
      invocation.env,
      reportedAt,
    )
    const isCurrent = pane.agent?.tokenHash === tokenHash && pane.agent.reportedAt === reportedAt
    if (status && isCurrent && pane.agent?.status === agent.status && status !== agent.status) {
      pane.dispatch({ kind: 'status-seen', status })
    }
  }

  /**
   * Gives a shared daemon's hook to the pane that has its session on screen. That pane's session and
   * turns come from evidence, so the hook says only whether a question is open.
   */
  private applyShared(payload: unknown): void {
    for (const pane of this.needs.panes.values()) {
      const { agent, record } = pane
      if (!agent?.isFollowedByEvidence || !agent.descriptor.isSharedDaemon) continue
      const event = agent.descriptor.readEvent(payload)
      if (!event || event.session.id !== record.run?.session?.id) continue
      const { status } = event
      const { tokenHash } = agent
      pane.dispatch({ kind: 'question-reported', tokenHash, event, isOfSubagent: false })
      if (status === 'waiting' || (status === 'working' && agent.status === 'waiting'))
        pane.dispatch({ kind: 'status-seen', status })
    }
  }

  private observeStatusSoon(pane: LivePane): void {
    // The pane's chores ask again each second, and log a failure.
    setTimeout(() => this.observeStatus(pane).catch(() => {}), LOGGED_AFTER_HOOK_MS).unref()
  }

  private inOrder<T>(pane: LivePane, job: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(pane) ?? new SerialQueue()
    this.queues.set(pane, queue)
    return queue.run(job)
  }

  /** From a container, every event comes through its mounted home. */
  private spoolOf({ record }: LivePane): string {
    const container = record.run?.launch.container
    return container ? sharedPath(container, 'spool') : this.needs.spoolFolder
  }

  private async applySpooled(pane: LivePane): Promise<void> {
    for (const applied of [this.appliedFromSpool, this.appliedFromRequest]) {
      for (const [key, at] of applied)
        if (performance.now() - at > SPOOLED_MEMORY_MS) applied.delete(key)
    }
    const events = readSpool(this.spoolOf(pane), pane.id)
    const seen = this.lastSpooled.get(pane)
    this.lastSpooled.set(pane, new Set(events.map(({ key }) => key)))
    for (const { key, request } of events) {
      if (seen?.has(key) || !request || request.tokenHash !== pane.record.run?.tokenHash) continue
      if (this.appliedFromRequest.has(`${request.tokenHash} ${request.eventId}`)) continue
      this.appliedFromSpool.set(`${request.tokenHash} ${request.eventId}`, performance.now())
      await this.applyHook(pane, request, true)
    }
    if (events.length > 0 && this.needs.store.commit('synced')) {
      for (const event of events) event.remove()
    }
  }

  /** @returns false when a change is not on disk */
  private async applyHook(
    pane: LivePane,
    request: HookRequest,
    spooled: boolean,
  ): Promise<boolean> {
    const { run } = pane.record
    const descriptor = run && findAgent(run.launch.agent)
    const event = descriptor?.readEvent(request.body)
    pane.dispatch({ kind: 'hook-heard' })
    const aside = descriptor?.readSubagentEvent?.(request.body)
    if (run && (aside?.question || aside?.settles)) {
      const { tokenHash } = run
      return pane.dispatch({
        kind: 'question-reported',
        tokenHash,
        event: aside,
        isOfSubagent: true,
      })
    }
    if (!run || !descriptor || !event || run.launch.kind === 'service') return true

    const agentPid = pane.agent?.pid ?? run.process?.pid
    const sender = request.pid !== run.reporter?.pid && request.pid
    if (sender && (await isFromSharedDaemon(descriptor, agentPid, sender))) {
      this.applyShared(request.body)
      return true
    }

    const isKnown = [run.session?.id, run.expected].includes(event.session.id)
    if (!isKnown && (await this.needs.stores.isAside(descriptor, event.session, request.body)))
      return true

    const { agent } = pane
    let { reporter } = run
    if (request.pid !== null) {
      reporter = await identifyReporter(reporter, agentPid, request.pid, spooled)
      if (!reporter) return true
    }
    if (event.mayHaveEnded) this.observeStatusSoon(pane)
    // Listed before the hook is answered, so before the first turn can start anything.
    const isFirstTurn = agent && event.status === 'working' && !agent.ownProcesses
    const ownProcesses = isFirstTurn ? await processesOfRun(agent) : null
    return this.report(pane, run, descriptor, event, { reporter, ownProcesses })
  }

  private async report(
    pane: LivePane,
    { tokenHash, launch }: Run,
    descriptor: AgentDescriptor,
    reported: AgentEvent,
    hook?: AgentReport['hook'],
  ): Promise<boolean> {
    const event = withOwnPaths(reported, launch.container)
    const isSuccessor = await this.succeedsExpected(pane.record, descriptor, event)
    return pane.dispatch({ kind: 'agent-reported', tokenHash, event, isSuccessor, hook })
  }

  private async succeedsExpected(
    { run, session }: PaneRecord,
    descriptor: AgentDescriptor,
    event: AgentEvent,
  ): Promise<boolean> {
    if (!run?.expected || !session || !event.claim || event.session.id === run.expected)
      return false
    const env = applyRecorded(await this.needs.login.base(), run.launch.env)
    const lookup = await this.needs.stores.findSession(descriptor, session, env, run.launch.cwd)
    return lookup.kind === 'found' && lookup.session.id === event.session.id
  }
}
