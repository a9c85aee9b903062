// Keeps each pane's session and status current, from hooks, the spool and other evidence.

import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { isInFolder } from '../../../shared/protocol/history'
import type { AgentDescriptor, AgentEvent, AgentStatus, Container } from '../../agents/descriptor'
import { pathOutside, sharedPath } from '../../agents/kit/container'
import { findAgent } from '../../agents/lookup'
import { processTable, processTree } from '../../platform/processes'
import type { HostContext } from '../context'
import { applyRecorded } from '../environment/variables'
import { type LivePane, outcome } from '../pane/live-pane'
import type { PaneRecord } from '../store/records'
import { noteOwnProcesses } from '../watch/auto-sleep'
import { applyAgentEvent, type IdentityChange } from './identity'
import { type HookRequest, type HookResponse, type Route, refusal } from './listener'
import { identifyReporter } from './reporter'
import { noteHook } from './silence'
import { panesInSpool, readSpool } from './spool'

/** OSC 7501 states. They cover what hooks miss, such as a turn ended by Esc or an API error. */
const PROGRAM_STATES: Record<string, AgentStatus> = {
  working: 'working',
  blocked: 'waiting',
  idle: 'idle',
  done: 'idle',
  error: 'idle',
}

/** Longer than a request that timed out can still be waiting in the listener's queue. */
const SPOOLED_MEMORY_MS = 10_000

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
  private readonly appliedFromSpool = new Map<string, number>()
  /** Files stay while the disk refuses commits; applied again, they would undo newer events. */
  private readonly lastSpooled = new WeakMap<LivePane, Set<string>>()

  constructor(private readonly host: HostContext) {}

  readonly route: Route = (tokenHash) => {
    const owns = ({ agent, record }: LivePane): boolean =>
      agent !== null && record.run?.tokenHash === tokenHash
    const pane = this.host.panes.values().find(owns)
    if (!pane) return null
    return (request) =>
      pane.hooks.run(async (): Promise<HookResponse> => {
        await this.applySpooled(pane)
        const spooledAt = this.appliedFromSpool.get(`${tokenHash} ${request.eventId}`) ?? -Infinity
        if (performance.now() - spooledAt < SPOOLED_MEMORY_MS) return { status: 204 }
        if (!owns(pane)) return refusal(401, 'The launch has ended.')
        // The forwarder then spools it, in case the host dies before the disk recovers.
        const stored = await this.apply(pane, request, false)
        return stored ? { status: 204 } : refusal(503, 'The change could not be stored.')
      })
  }

  /** Settles once every event that has reached the host, by either way, is in the record. */
  catchUp(pane: LivePane): Promise<void> {
    return pane.hooks.run(() => this.applySpooled(pane))
  }

  async drainSpool(): Promise<void> {
    for (const paneId of panesInSpool(this.host.paths.spool)) {
      const pane = this.host.panes.get(paneId)
      if (pane) await this.catchUp(pane)
      else for (const event of readSpool(this.host.paths.spool, paneId)) event.remove()
    }
    for (const pane of this.host.panes.values()) {
      if (pane.record.run?.launch.container && panesInSpool(this.spoolOf(pane)).has(pane.id))
        await this.catchUp(pane)
    }
  }

  /** Asks the descriptor what else shows the session on screen. */
  observe(pane: LivePane): Promise<void> {
    return pane.hooks.run(async () => {
      const { agent } = pane
      if (!agent?.descriptor.observeSession) return
      const session = await agent.descriptor.observeSession({
        processes: processTree(await processTable.list(), agent.pid),
        terminalTitle: pane.terminalTitle,
        env: agent.invocation.env,
      })
      if (!session || pane.agent !== agent || session.id === pane.record.run?.session?.id) return
      await this.applyEvent(pane, agent.descriptor, { session, claim: 'observed' }, {})
    })
  }

  observeStatus(pane: LivePane): void {
    const { agent } = pane
    const session = pane.record.run?.session
    if (!agent?.reportedAt || !session || agent.status === 'idle') return
    const status = agent.descriptor.observeStatus?.(session, agent.invocation.env, agent.reportedAt)
    if (status && status !== agent.status) this.setStatus(pane, status)
  }

  programState(pane: LivePane, state: string): void {
    const status = Object.hasOwn(PROGRAM_STATES, state) ? PROGRAM_STATES[state] : undefined
    if (status && pane.agent) this.setStatus(pane, status)
  }

  titleStatus(pane: LivePane): void {
    const { agent } = pane
    const status = agent?.descriptor.statusInTitle?.(pane.terminalTitle)
    // A title can say "ready" while the agent is still loading.
    if (status && agent?.status !== 'starting') this.setStatus(pane, status)
  }

  /** After a mismatch, makes the conversation on screen the pane's own. */
  keepSession(pane: LivePane): void {
    const { run } = pane.record
    if (!run?.session) return
    const released = { ...pane.record, run: { ...run, expected: null } }
    const change = applyAgentEvent(released, { session: run.session, claim: 'kept' })
    pane.outcome = outcome('live')
    this.commit(pane, change, 'kept')
  }

  /** From a container, every event comes through its mounted home. */
  private spoolOf({ record }: LivePane): string {
    const container = record.run?.launch.container
    return container ? sharedPath(container, 'spool') : this.host.paths.spool
  }

  private async applySpooled(pane: LivePane): Promise<void> {
    for (const [key, at] of this.appliedFromSpool) {
      if (performance.now() - at > SPOOLED_MEMORY_MS) this.appliedFromSpool.delete(key)
    }
    const events = readSpool(this.spoolOf(pane), pane.id)
    const seen = this.lastSpooled.get(pane)
    this.lastSpooled.set(pane, new Set(events.map(({ key }) => key)))
    for (const { key, request } of events) {
      if (seen?.has(key) || !request || request.tokenHash !== pane.record.run?.tokenHash) continue
      this.appliedFromSpool.set(`${request.tokenHash} ${request.eventId}`, performance.now())
      await this.apply(pane, request, true)
    }
    if (events.length > 0 && this.host.store.commit('synced')) {
      for (const event of events) event.remove()
    }
  }

  /** False when a change is not on disk. */
  private async apply(pane: LivePane, request: HookRequest, spooled: boolean): Promise<boolean> {
    const { run } = pane.record
    const descriptor = run && findAgent(run.launch.agent)
    const event = descriptor?.readEvent(request.body)
    if (pane.agent) pane.agent.lastHookAt = performance.now()
    if (!run || !descriptor || !event || run.launch.kind === 'service') return true

    let { reporter } = run
    if (request.pid !== null) {
      const agentPid = pane.agent?.pid ?? run.process?.pid
      reporter = await identifyReporter(reporter, agentPid, request.pid, spooled)
      if (!reporter || pane.record.run?.tokenHash !== run.tokenHash) return true
    }
    noteHook(pane)
    // Before the hook is answered, so before the turn can start anything.
    if (event.status === 'working') await noteOwnProcesses(pane)
    if (pane.agent)
      pane.agent.hasBackgroundWork = event.hasBackgroundWork ?? pane.agent.hasBackgroundWork
    const stored = await this.applyEvent(pane, descriptor, event, { reporter })
    if (pane.agent && event.session.id === pane.record.run?.session?.id) {
      pane.agent.endReason = event.endReason ?? null
    }
    if (pane.agent && event.status) pane.agent.reportedAt = Date.now()
    // An agent that is being killed may call that the end of its turn.
    if (event.status && event.endReason === undefined) this.setStatus(pane, event.status)
    return stored
  }

  private async applyEvent(
    pane: LivePane,
    descriptor: AgentDescriptor,
    reported: AgentEvent,
    runPatch: Partial<NonNullable<PaneRecord['run']>>,
  ): Promise<boolean> {
    const event = withOwnPaths(reported, pane.record.run?.launch.container)
    const tokenHash = pane.record.run?.tokenHash
    const isSuccessor = await this.succeedsExpected(pane.record, descriptor, event)
    const { run } = pane.record
    if (!run || run.tokenHash !== tokenHash) return true
    const expected = isSuccessor ? event.session.id : run.expected
    const change = applyAgentEvent(
      { ...pane.record, run: { ...run, ...runPatch, expected } },
      event,
    )

    if (change.proof === 'confirmed' && pane.agent) {
      pane.outcome = outcome('confirmed', { warnings: pane.outcome.warnings })
    } else if (change.proof === 'mismatch' && pane.agent) {
      const message =
        `${descriptor.name} opened session ${change.record.run?.session?.id} instead of ` +
        `${expected}. The pane keeps the expected one until you choose.`
      pane.outcome = outcome('mismatch', { message })
    } else if (change.record.launch?.id !== pane.record.launch?.id && pane.agent) {
      pane.outcome = outcome('live')
    }
    return this.commit(pane, change, event.claim ?? 'first-turn')
  }

  private async succeedsExpected(
    { run, session }: PaneRecord,
    descriptor: AgentDescriptor,
    event: AgentEvent,
  ): Promise<boolean> {
    if (!run?.expected || !session || !event.claim || event.session.id === run.expected)
      return false
    const env = applyRecorded(await this.host.login.base(), run.launch.env)
    const lookup = await descriptor.findSession(session, env, run.launch.cwd)
    return lookup.kind === 'found' && lookup.session.id === event.session.id
  }

  private commit(pane: LivePane, { record, proof }: IdentityChange, reason: string): boolean {
    // Unchanged in memory is not yet on disk, if an earlier commit failed.
    if (isDeepStrictEqual(record, pane.record)) return this.host.store.commit('synced')
    // After a mismatch the user may work on in a conversation that the record does not hold.
    const isMismatch = proof === 'mismatch'
    const [now, before] = isMismatch ? [record.run, pane.record.run] : [record, pane.record]
    if (now?.session && now.launch && now.session.id !== before?.session?.id) {
      const { id: sessionId, store } = now.session
      const change = { paneId: pane.id, agent: now.launch.agent, sessionId, store, at: Date.now() }
      this.host.store.stageSessionChange({ ...change, reason: isMismatch ? 'mismatch' : reason })
    }
    return pane.update(record)
  }

  private setStatus(pane: LivePane, status: AgentStatus): void {
    const { agent } = pane
    if (agent && agent.status !== status) {
      const hasFinished = status === 'idle' && pane.record.midTurn && agent.status !== 'starting'
      agent.status = status
      pane.setAttention(status === 'waiting' ? 'waiting' : hasFinished ? 'finished' : null)
    }
    const midTurn = status !== 'idle' && Boolean(pane.record.run?.session?.hadTurn)
    if (midTurn !== pane.record.midTurn) pane.update({ midTurn }, 'written')
    else pane.publish()
  }
}
