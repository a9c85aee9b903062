// The host's one way into agents' own files. Every call runs in a helper process, and rejects with
// a sentence that names the store if the store does not answer, unless its comment says otherwise.

import { join } from 'node:path'
import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import { messageOf } from '../../../shared/protocol/messages'
import type { Tokens } from '../../../shared/protocol/pane'
import type {
  AgentDescriptor,
  AgentStatus,
  AttachRequest,
  CommandParts,
  Environment,
  Invocation,
  Observation,
  ResumeRequest,
  SessionLookup,
  SessionRef,
  StopMethod,
  TurnEnding,
  TurnSpan,
} from '../../agents/descriptor'
import type {
  CopyRequest,
  Inspection,
  LocatedSession,
  OutsideProcess,
} from '../../agents/history-contract'
import { homeOf } from '../../agents/kit/environment'
import { textFieldsOf } from '../../agents/kit/hook-reader'
import { fieldsOf } from '../../agents/kit/loose-json'
import { within } from '../../base/async'
import type { StatePaths } from '../../platform/paths'
import type { ProcessInfo } from '../../platform/processes'
import type { StoredPanes } from '../store/load'
import { HookConsent } from './consent'
import { SessionCopies } from './copies'
import type { Evidence } from './evidence'
import { HelperPool, type Lane } from './helpers/helper-pool'
import type { HelperProgram } from './helpers/helper-process'
import {
  type AgentStore,
  attachLane,
  changeLane,
  environmentLane,
  LOOKUP_LIMIT_MS,
  lookupLane,
  referenceTo,
  type StorePool,
} from './lanes'
import { ParcelJobs } from './parcels/parcel-jobs'
import type { PromptInStore, PromptQuery } from './prompt-lookup'
import type { ForkRequest, FoundInCopy, TurnCommand, TurnRequest } from './store-jobs'
import { Trash } from './trash'

/** How long a stop waits for cancelled turns to undo their changes to a store. */
const UNDO_LIMIT_MS = 3000

/** A stop cannot wait as long as a lookup may. */
const STOP_METHOD_LIMIT_MS = 5000

export class AgentStores {
  readonly consent: HookConsent
  readonly kept: SessionCopies
  readonly trash: Trash
  readonly parcels: ParcelJobs
  private readonly program: HelperProgram
  private readonly pool: StorePool
  /** Single turns that have changed their store, each with a promise for its end. */
  private readonly turns = new Map<StorePool, Promise<void>>()
  private readonly realPaths = new Map<string, string>()

  constructor(paths: StatePaths, bundleDir: string) {
    this.program = { bundleDir, worker: 'store-worker.cjs' }
    this.pool = new HelperPool(this.program)
    this.consent = new HookConsent(paths.consentFile, join(bundleDir, 'resources'), this.pool)
    this.kept = new SessionCopies(paths.kept, this.pool)
    this.parcels = new ParcelJobs(this.pool)
    this.trash = new Trash(paths, this.pool)
  }

  /** Starts a helper now, so that the first lookup need not wait for one. */
  warmUp(): void {
    const lane = { key: 'warm-up', subject: "Reprise's helper process", limitMs: LOOKUP_LIMIT_MS }
    this.pool.run(lane, 'ping', {}).catch(() => {})
  }

  /** Reprise's own database, as the next start would read it. */
  loadPanes(paths: StatePaths): Promise<StoredPanes> {
    const lane = { key: 'own-state', subject: paths.home, limitMs: LOOKUP_LIMIT_MS }
    return this.pool.run(lane, 'loadPanes', paths)
  }

  /** Never rejects: a store that fails or does not answer is `unreadable`. */
  findSession(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    cwd?: string,
  ): Promise<SessionLookup> {
    return this.findSessionOrThrow(agent, session, env, cwd).catch((error: unknown) => ({
      kind: 'unreadable',
      cause: messageOf(error),
    }))
  }

  async findSessionOrThrow(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    cwd?: string,
  ): Promise<SessionLookup> {
    const lane = await this.laneOf(agent, session, env, cwd)
    return this.pool.run(lane, 'findSession', { agent: referenceTo(agent), session, env, cwd })
  }

  /** For a session that has gone from its store: Reprise's copy, unless the user deleted the session. */
  findInCopy(
    agent: AgentDescriptor,
    key: SessionKey,
    env: Environment,
    cwd: string | undefined,
  ): Promise<FoundInCopy | null> {
    const request = { agent: referenceTo(agent), shelf: this.kept.shelf, key, env, cwd }
    return this.pool.run(lookupLane(key), 'findInCopy', request)
  }

  async findHolders(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    processes: ProcessInfo[],
  ): Promise<number[]> {
    const request = { agent: referenceTo(agent), session, env, processes }
    return this.pool.run(await this.laneOf(agent, session, env), 'findHolders', request)
  }

  storeOf(agent: AgentDescriptor, invocation: Invocation): Promise<string> {
    const request = { agent: referenceTo(agent), invocation }
    return this.pool.run(environmentLane(agent, invocation.env), 'storeOf', request)
  }

  /** The same for every path to a store. */
  async realPath(place: AgentStore): Promise<string> {
    const { store } = place
    const real =
      this.realPaths.get(store) ?? (await this.pool.run(lookupLane(place), 'realPath', { store }))
    this.realPaths.set(store, real)
    return real
  }

  /** @returns whether the store exists. Rejects if it cannot be read. */
  checkAccess(place: AgentStore): Promise<boolean> {
    return this.pool.run(lookupLane(place), 'checkAccess', { store: place.store })
  }

  /** Null when nothing shows the session, or the store does not answer. */
  async observeSession(agent: AgentDescriptor, seen: Observation): Promise<SessionRef | null> {
    if (!agent.observeSession) return null
    return this.pool
      .run(environmentLane(agent, seen.env), 'observeSession', { agent: referenceTo(agent), seen })
      .catch(() => null)
  }

  /** Null when nothing shows the status, or the store does not answer. */
  async observeStatus(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    since: number,
  ): Promise<AgentStatus | null> {
    if (!agent.observeStatus) return null
    const request = { agent: referenceTo(agent), session, env, since }
    return this.laneOf(agent, session, env)
      .then((lane) => this.pool.run(lane, 'observeStatus', request))
      .catch(() => null)
  }

  /** Null when the store shows no failure or interruption, or does not answer. */
  async observeOutcome(
    agent: AgentDescriptor,
    session: SessionKey,
    env: Environment,
    turn: TurnSpan,
  ): Promise<TurnEnding | null> {
    if (!agent.observeOutcome) return null
    const request = { agent: referenceTo(agent), session, env, turn }
    return this.pool.run(lookupLane(session), 'observeOutcome', request).catch(() => null)
  }

  async countTokens(agent: AgentDescriptor, session: LocatedSession): Promise<Tokens | null> {
    if (!agent.countTokens) return null
    const lane = lookupLane({ agent: agent.id, store: session.store })
    return this.pool.run(lane, 'countTokens', { agent: referenceTo(agent), session })
  }

  lookUpPrompt(agent: AgentDescriptor, query: PromptQuery): Promise<PromptInStore> {
    const lane = lookupLane({ agent: agent.id, store: query.session.store })
    return this.pool.run(lane, 'lookUpPrompt', { agent: referenceTo(agent), query })
  }

  /** Whether a hook's payload is a side chat's or a subagent's. False if the store does not answer. */
  async isAside(agent: AgentDescriptor, session: SessionRef, payload: unknown): Promise<boolean> {
    if (!agent.isAside) return false
    const lane = lookupLane({ agent: agent.id, store: session.store ?? '' })
    const request = { agent: referenceTo(agent), text: textFieldsOf(fieldsOf(payload)) }
    return this.pool.run(lane, 'isAside', request).catch(() => false)
  }

  /** Some agents read their settings to tell whether the session's store has to be named. */
  async resume(agent: AgentDescriptor, request: ResumeRequest): Promise<CommandParts> {
    const store = request.session?.store
    if (!store) return agent.resume(request)
    const lane = lookupLane({ agent: agent.id, store })
    return this.pool.run(lane, 'resume', { agent: referenceTo(agent), request })
  }

  /** Null for an agent that cannot be started on a fork. */
  async fork(agent: AgentDescriptor, request: ForkRequest): Promise<CommandParts | null> {
    const lane = await this.laneOf(agent, request.session, request.env, request.cwd)
    return this.pool.run(lane, 'fork', { agent: referenceTo(agent), request })
  }

  /** Null for an agent that cannot run a single turn. */
  async turnCommand(agent: AgentDescriptor, request: TurnRequest): Promise<TurnCommand | null> {
    const lane = await this.laneOf(agent, request.session, request.env, request.cwd)
    return this.pool.run(lane, 'turnCommand', { agent: referenceTo(agent), request })
  }

  /** Never rejects. Only a service's stop depends on its files, and if they do not answer it gets SIGTERM. */
  async stopMethod(
    agent: AgentDescriptor,
    invocation: Invocation,
    processes: ProcessInfo[],
  ): Promise<StopMethod> {
    if (agent.classify(invocation.args) !== 'service')
      return agent.stopMethod(invocation, processes)
    const terminate: StopMethod = { kind: 'signal', signal: 'SIGTERM' }
    const request = { agent: referenceTo(agent), invocation, processes }
    const asked = this.pool.run(environmentLane(agent, invocation.env), 'stopMethod', request)
    return within(
      STOP_METHOD_LIMIT_MS,
      asked.catch(() => terminate),
      terminate,
    )
  }

  /** Never rejects: a store that fails or does not answer is a doubt. */
  async inspect(agent: AgentDescriptor, running: OutsideProcess): Promise<Inspection> {
    try {
      const lane = lookupLane({ agent: agent.id, store: await this.storeOf(agent, running) })
      const found = await this.pool.run(lane, 'inspect', { agent: referenceTo(agent), running })
      return found ?? { doubt: `${agent.name} does not show which session it has.` }
    } catch (error) {
      return { doubt: messageOf(error) }
    }
  }

  /** Null when nothing shows the session, or the store does not answer. */
  gatherEvidence(
    agent: AgentDescriptor,
    running: OutsideProcess,
    since: number,
  ): Promise<Evidence | null> {
    const request = { agent: referenceTo(agent), running, since }
    return this.pool
      .run(environmentLane(agent, running.env), 'gatherEvidence', request)
      .catch(() => null)
  }

  /**
   * Puts hooks in place for one launch.
   * @returns the flags and variables that attach them, and why they will not fire, if they will not
   */
  async attachHooks(
    agent: AgentDescriptor,
    request: AttachRequest,
  ): Promise<{ parts: CommandParts; unhooked: string | null }> {
    const store = await this.storeOf(agent, request)
    const missing = await this.consent.prepare(agent, request.env, store).catch(messageOf)
    const lane = attachLane({ agent: agent.id, store })
    const parts = await this.pool.run(lane, 'attach', { agent: referenceTo(agent), request })
    if (missing) return { parts, unhooked: missing }
    return { parts, unhooked: await this.hooksSilenced(agent, request, store).catch(messageOf) }
  }

  /** What keeps hooks from firing for an invocation that uses this store, with the fix. */
  hooksSilenced(
    agent: AgentDescriptor,
    invocation: Invocation,
    store: string,
  ): Promise<string | null> {
    const lane = lookupLane({ agent: agent.id, store })
    return this.pool.run(lane, 'hooksSilenced', { agent: referenceTo(agent), invocation })
  }

  /** Calls `runTurn` between the agent's changes to its store for a single turn, and their undoing. */
  async aroundTurn<T>(
    agent: AgentDescriptor,
    session: SessionRef,
    turn: Invocation,
    runTurn: () => Promise<T>,
  ): Promise<T> {
    if (!agent.oneShot?.prepare) return runTurn()
    const lane = await this.laneOf(agent, session, turn.env, turn.cwd)
    // What is to be undone stays in the helper's memory, so no other job may get that helper killed.
    const ownPool: StorePool = new HelperPool(this.program, { restMs: null })
    const ended = Promise.withResolvers<void>()
    this.turns.set(ownPool, ended.promise)
    try {
      await ownPool.run(lane, 'prepareTurn', { agent: referenceTo(agent), session, turn })
      return await runTurn().finally(() => ownPool.run(lane, 'finishTurn', {}))
    } finally {
      ownPool.dispose()
      this.turns.delete(ownPool)
      ended.resolve()
    }
  }

  async moveSession(
    agent: AgentDescriptor,
    { id, store }: SessionRef,
    cwd: string,
    isChosen: boolean,
  ): Promise<void> {
    if (!agent.moveSession || !store) return
    const request = { agent: referenceTo(agent), session: { id, store }, cwd, isChosen }
    await this.pool.run(lookupLane({ agent: agent.id, store }), 'moveSession', request)
  }

  copyUpTo(agent: AgentDescriptor, request: CopyRequest): Promise<string | null> {
    const lane = changeLane({ agent: agent.id, store: request.session.store })
    return this.pool.run(lane, 'copyUpTo', { agent: referenceTo(agent), request })
  }

  renameSession(key: SessionKey, title: string, invocation: Invocation): Promise<void> {
    const request = { agent: { id: key.agent }, session: keyOf(key), title, invocation }
    return this.pool.run(changeLane(key), 'renameSession', request)
  }

  /** @param ids all of the conversation's, oldest first */
  removeSession(key: SessionKey, ids: string[], invocation: Invocation): Promise<void> {
    const request = { agent: { id: key.agent }, session: keyOf(key), ids, invocation }
    return this.pool.run(changeLane(key), 'removeSession', request)
  }

  /** Kills the helpers, so calls that are under way reject. Cancel single turns first. */
  async dispose(): Promise<void> {
    this.pool.dispose()
    await within(UNDO_LIMIT_MS, Promise.all(this.turns.values()), null)
    for (const pool of this.turns.keys()) pool.dispose()
  }

  private async laneOf(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    cwd: string = homeOf(env),
  ): Promise<Lane> {
    const store = session.store ?? (await this.storeOf(agent, { program: [], args: [], cwd, env }))
    return lookupLane({ agent: agent.id, store })
  }
}
