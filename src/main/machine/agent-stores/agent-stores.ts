// The host's one way into agents' own files.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SessionKey } from '../../../shared/protocol/history'
import { messageOf } from '../../../shared/protocol/messages'
import type {
  AgentDescriptor,
  AgentStatus,
  AttachRequest,
  CommandParts,
  Environment,
  Invocation,
  Observation,
  SessionLookup,
  SessionRef,
} from '../../agents/descriptor'
import { within } from '../../base/async'
import type { StatePaths } from '../../platform/paths'
import type { ProcessInfo } from '../../platform/processes'
import { HookConsent } from './consent'
import { SessionCopies, type SessionCopy } from './copies'

const LOOKUP_LIMIT_MS = 20_000

export class AgentStores {
  readonly consent: HookConsent
  readonly kept: SessionCopies

  constructor(paths: StatePaths, bundleDir: string) {
    this.consent = new HookConsent(paths.consentFile, join(bundleDir, 'resources'))
    this.kept = new SessionCopies(paths.kept)
  }

  /** Never rejects: a store that fails or does not answer is `unreadable`. */
  findSession(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    cwd?: string,
  ): Promise<SessionLookup> {
    const unreadable = (cause: string): SessionLookup => ({ kind: 'unreadable', cause })
    const search = agent
      .findSession(session, env, cwd)
      .catch((error) => unreadable(messageOf(error)))
    return within(LOOKUP_LIMIT_MS, search, unreadable('its store does not answer.'))
  }

  /** For a session that has gone from its store: Reprise's copy, unless the user deleted the session. */
  async findInCopy(
    agent: AgentDescriptor,
    key: SessionKey,
    env: Environment,
    cwd: string | undefined,
  ): Promise<{ lookup: SessionLookup; copy: SessionCopy } | null> {
    const copy = existsSync(key.store) && this.kept.find(key)
    if (!copy || this.kept.wasDeleted(copy)) return null
    const lookup = await agent.findSession({ id: copy.id, store: copy.folder }, env, cwd)
    if (lookup.kind !== 'found') return null
    const session = { id: lookup.session.id, store: copy.store }
    return { copy, lookup: { kind: 'found', session, title: lookup.title ?? copy.title } }
  }

  findHolders(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    processes: ProcessInfo[],
  ): Promise<number[]> {
    return agent.findHolders(session, env, processes)
  }

  async storeOf(agent: AgentDescriptor, invocation: Invocation): Promise<string> {
    return agent.storeOf(invocation)
  }

  /** Null when nothing shows the session, or the store does not answer. */
  async observeSession(agent: AgentDescriptor, seen: Observation): Promise<SessionRef | null> {
    return (await agent.observeSession?.(seen)) ?? null
  }

  /** Null when nothing shows the status, or the store does not answer. */
  async observeStatus(
    agent: AgentDescriptor,
    session: SessionRef,
    env: Environment,
    since: number,
  ): Promise<AgentStatus | null> {
    return agent.observeStatus?.(session, env, since) ?? null
  }

  /**
   * Puts hooks in place for one launch.
   * @returns the flags and variables that attach them, and why they will not fire, if they will not
   */
  async attachHooks(
    agent: AgentDescriptor,
    request: AttachRequest,
  ): Promise<{ parts: CommandParts; unhooked: string | null }> {
    const missing = this.consent.prepare(agent, request.env, agent.storeOf(request))
    const parts = await agent.attach(request)
    return { parts, unhooked: missing ?? agent.hooksSilenced(request) }
  }

  async dispose(): Promise<void> {}
}
