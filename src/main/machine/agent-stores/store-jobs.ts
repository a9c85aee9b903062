// Everything that the host does to agents' own files. Any of these calls can block for ever, so
// they run in a helper process, and the host imports only this file's types.

import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { messageOf } from '../../../shared/protocol/messages'
import type { Tokens } from '../../../shared/protocol/pane'
import type { CustomAgent } from '../../agents/custom/definition'
import { customDescriptor } from '../../agents/custom/descriptor'
import type {
  AgentDescriptor,
  AgentStatus,
  AttachRequest,
  CommandParts,
  Environment,
  Invocation,
  ManagedHooksRequest,
  ManagedStore,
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
  OneShot,
  OutsideProcess,
} from '../../agents/history-contract'
import { unlessMissing } from '../../agents/kit/files'
import type { TextFields } from '../../agents/kit/hook-reader'
import { requireAgent } from '../../agents/lookup'
import { canonical } from '../../platform/paths'
import type { ProcessInfo } from '../../platform/processes'
import { loadPanes } from '../store/load'
import { type CopyAddress, findCopy, makeCopy, type SessionCopy, wasDeleted } from './copy-files'
import { type Evidence, gatherEvidence } from './evidence'
import {
  findKeptCopy,
  isBehind,
  isSpare,
  keepSession,
  repairSession,
  reviewSession,
  syncSession,
} from './kept-copy'
import { installSession, lacksOf, providerOf } from './parcels/install-session'
import { packParcel } from './parcels/pack'
import { applyParcel, checkParcel, labelOfPlace } from './parcels/unpack'
import { lookUpPrompt, type PromptInStore, type PromptQuery } from './prompt-lookup'
import { emptyIntoStore, fillTrash } from './trash-files'

/** A descriptor cannot be sent to another process. A helper makes its own from this. */
export interface AgentReference {
  id: string
  definition?: CustomAgent
}

type ForAgent<Params> = Params & { agent: AgentReference }
type InSession<Params = unknown> = ForAgent<Params & { session: SessionRef; env: Environment }>
type Change<Params> = ForAgent<Params & { session: LocatedSession; invocation: Invocation }>

export type ForkRequest = ResumeRequest & { session: SessionRef }
export type TurnRequest = Parameters<OneShot['command']>[0]
export type TurnCommand = ReturnType<OneShot['command']>

export type HookVerb = 'install' | 'remove' | 'status'

export interface FoundInCopy {
  lookup: SessionLookup
  copy: SessionCopy
}

function descriptorOf({ id, definition }: AgentReference): AgentDescriptor {
  return definition ? customDescriptor(id, definition) : requireAgent(id)
}

/** Agents skip a store that they cannot see, though a store that is only locked still has hooks. */
function unreachable(store: string): ManagedStore[] {
  try {
    unlessMissing(() => statSync(store))
    return []
  } catch (error) {
    return [{ store, installed: false, problem: `${store} cannot be reached: ${messageOf(error)}` }]
  }
}

/** What `prepareTurn` left to be done once the turn has ended. */
let afterTurn: (() => void) | undefined

export const storeJobs = {
  ping: (_: object): void => {},

  loadPanes,

  storeOf: ({ agent, invocation }: ForAgent<{ invocation: Invocation }>): string =>
    descriptorOf(agent).storeOf(invocation),

  realPath: ({ store }: { store: string }): string => canonical(store),

  /** @returns whether the store exists. Throws if it cannot be read. */
  checkAccess({ store }: { store: string }): boolean {
    return unlessMissing(() => accessSync(store, constants.R_OK | constants.X_OK)) !== null
  },

  findSession: ({
    agent,
    session,
    env,
    cwd,
  }: InSession<{ cwd?: string }>): Promise<SessionLookup> =>
    descriptorOf(agent).findSession(session, env, cwd),

  findHolders: ({
    agent,
    session,
    env,
    processes,
  }: InSession<{ processes: ProcessInfo[] }>): Promise<number[]> =>
    descriptorOf(agent).findHolders(session, env, processes),

  observeSession: async ({
    agent,
    seen,
  }: ForAgent<{ seen: Observation }>): Promise<SessionRef | null> =>
    (await descriptorOf(agent).observeSession?.(seen)) ?? null,

  observeStatus: ({
    agent,
    session,
    env,
    since,
  }: InSession<{ since: number }>): AgentStatus | null =>
    descriptorOf(agent).observeStatus?.(session, env, since) ?? null,

  observeOutcome: ({
    agent,
    session,
    env,
    turn,
  }: InSession<{ turn: TurnSpan }>): TurnEnding | null => {
    const { observeOutcome, observeFailure } = descriptorOf(agent)
    const outcome = observeOutcome?.(session, env, turn)
    if (outcome === 'failed') return { outcome, failure: observeFailure?.(session, env, turn) }
    return outcome ? { outcome } : null
  },

  inspect: async ({
    agent,
    running,
  }: ForAgent<{ running: OutsideProcess }>): Promise<Inspection | null> =>
    (await descriptorOf(agent).inspect?.(running)) ?? null,

  gatherEvidence: ({
    agent,
    running,
    since,
  }: ForAgent<{ running: OutsideProcess; since: number }>): Promise<Evidence | null> =>
    gatherEvidence(descriptorOf(agent), running, since),

  lookUpPrompt: ({ agent, query }: ForAgent<{ query: PromptQuery }>): PromptInStore =>
    lookUpPrompt(descriptorOf(agent), query),

  countTokens: ({ agent, session }: ForAgent<{ session: LocatedSession }>): Tokens | null =>
    descriptorOf(agent).countTokens?.(session) ?? null,

  isAside: ({ agent, text }: ForAgent<{ text: TextFields }>): boolean =>
    descriptorOf(agent).isAside?.(text) ?? false,

  resume: ({ agent, request }: ForAgent<{ request: ResumeRequest }>): CommandParts =>
    descriptorOf(agent).resume(request),

  fork: ({ agent, request }: ForAgent<{ request: ForkRequest }>): CommandParts | null =>
    descriptorOf(agent).fork?.(request) ?? null,

  turnCommand: ({ agent, request }: ForAgent<{ request: TurnRequest }>): TurnCommand | null =>
    descriptorOf(agent).oneShot?.command(request) ?? null,

  stopMethod: ({
    agent,
    invocation,
    processes,
  }: ForAgent<{ invocation: Invocation; processes: ProcessInfo[] }>): StopMethod =>
    descriptorOf(agent).stopMethod(invocation, processes),

  attach: ({ agent, request }: ForAgent<{ request: AttachRequest }>): Promise<CommandParts> =>
    descriptorOf(agent).attach(request),

  hooksSilenced: ({ agent, invocation }: ForAgent<{ invocation: Invocation }>): string | null =>
    descriptorOf(agent).hooksSilenced(invocation),

  manageHooks({
    agent,
    verb,
    request,
  }: ForAgent<{ verb: HookVerb; request: ManagedHooksRequest }>): ManagedStore[] {
    const results = descriptorOf(agent).managedHooks?.[verb](request) ?? []
    const skipped = request.stores.filter((store) => results.every((one) => one.store !== store))
    return [...results, ...skipped.flatMap(unreachable)]
  },

  moveSession: ({
    agent,
    session,
    cwd,
    isChosen,
  }: ForAgent<{ session: LocatedSession; cwd: string; isChosen: boolean }>): void =>
    descriptorOf(agent).moveSession?.(session, cwd, isChosen),

  copyUpTo: ({ agent, request }: ForAgent<{ request: CopyRequest }>): string | null =>
    descriptorOf(agent).copyUpTo?.(request) ?? null,

  prepareTurn({ agent, session, turn }: ForAgent<{ session: SessionRef; turn: Invocation }>): void {
    afterTurn = descriptorOf(agent).oneShot?.prepare?.(session, turn)
  },

  finishTurn: (_: object): void => afterTurn?.(),

  renameSession: async ({
    agent,
    session,
    title,
    invocation,
  }: Change<{ title: string }>): Promise<void> =>
    descriptorOf(agent).history?.rename?.(session, title, invocation),

  removeSession: async ({
    agent,
    session,
    ids,
    invocation,
  }: Change<{ ids: string[] }>): Promise<void> =>
    descriptorOf(agent).history?.remove(session, ids, invocation),

  async findInCopy(
    request: ForAgent<CopyAddress & { env: Environment; cwd?: string }>,
  ): Promise<FoundInCopy | null> {
    const { agent, key, env, cwd } = request
    const copy = existsSync(key.store) && findKeptCopy(request)
    if (!copy || wasDeleted(copy)) return null
    const lookup = await descriptorOf(agent).findSession(
      { id: copy.id, store: copy.folder },
      env,
      cwd,
    )
    if (lookup.kind !== 'found') return null
    const session = { id: lookup.session.id, store: copy.store }
    return { copy, lookup: { kind: 'found', session, title: lookup.title ?? copy.title } }
  },

  findCopy,
  makeCopy,
  fillTrash,
  emptyIntoStore,
  wasDeleted,
  syncSession,
  keepSession,
  reviewSession,
  repairSession,
  isBehind,
  isSpare,

  ...{ packParcel, checkParcel, applyParcel, labelOfPlace, installSession, providerOf, lacksOf },
}

export type StoreJobs = typeof storeJobs
