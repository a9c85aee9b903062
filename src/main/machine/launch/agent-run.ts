// The start of an agent's run, the same whether the host spawns it or a shim execs it.

import { messageOf } from '../../../shared/protocol/messages'
import type { AgentDescriptor, CommandParts, Invocation } from '../../agents/descriptor'
import { cleanTitle } from '../../base/titles'
import { processTable } from '../../platform/processes'
import type { HostContext } from '../context'
import { NOTHING_TYPED } from '../hooks/silence'
import type { LivePane } from '../pane/live-pane'
import type { Launch, Run, Session } from '../store/records'
import { newToken } from './tokens'

export interface AgentStart {
  descriptor: AgentDescriptor
  invocation: Invocation
  launch: Launch
  /** Set for a restore: the session that the record must hold, or null for a new conversation. */
  restoring?: { session: Session | null; expected: string | null }
}

export interface PreparedRun extends AgentStart {
  /** Hook flags and the launch's token. */
  attach: CommandParts
  tokenHash: string
  /** A conversation that the user's own arguments resume. */
  requested: Session | null
}

async function attachHooks(
  host: HostContext,
  { descriptor, invocation, launch }: AgentStart,
): Promise<{ parts: CommandParts; unhooked: string | null }> {
  const none: CommandParts = { args: [], env: {} }
  if (launch.kind === 'service') return { parts: none, unhooked: null }
  try {
    const { variables, ...places } = host.integration.hookPlaces(descriptor, invocation)
    const { parts, unhooked } = await host.stores.attachHooks(descriptor, {
      ...invocation,
      ...places,
    })
    return { parts: { args: parts.args, env: { ...parts.env, ...variables } }, unhooked }
  } catch (error) {
    // The user still gets their agent, with a pane that says it is unprotected.
    const unhooked = `Hooks could not be attached to ${descriptor.name}: ${messageOf(error)}`
    return { parts: none, unhooked }
  }
}

async function requestedSession({ descriptor, invocation }: AgentStart): Promise<Session | null> {
  const id = descriptor.requestedSession(invocation.args)
  if (!id) return null
  const asked = { id, store: descriptor.storeOf(invocation) }
  const lookup = await descriptor.findSession(asked, invocation.env, invocation.cwd)
  if (lookup.kind === 'unchecked')
    return { ...asked, hadTurn: true, title: null, bypassesPermissions: null }
  if (lookup.kind !== 'found') return null
  const title = cleanTitle(lookup.title)
  return { ...lookup.session, hadTurn: true, title, bypassesPermissions: null }
}

/** Does all the waiting, and changes nothing about the pane. */
export async function prepareRun(host: HostContext, start: AgentStart): Promise<PreparedRun> {
  const { parts, unhooked } = await attachHooks(host, start)
  const { token, hash } = newToken()
  return {
    ...start,
    launch: { ...start.launch, unhooked },
    // Not named like a secret: some agents hide those from their hooks.
    attach: {
      args: parts.args,
      env: { ...parts.env, REPRISE_LAUNCH: token },
    },
    tokenHash: hash,
    requested: start.restoring ? null : await requestedSession(start),
  }
}

/** Stores the run before the process exists, so that nothing it reports can be lost. */
export function commitRun(host: HostContext, pane: LivePane, prepared: PreparedRun): void {
  const { launch, tokenHash, restoring, requested } = prepared
  const expected = restoring?.expected ?? null
  const run: Run = {
    launch,
    tokenHash,
    process: null,
    reporter: null,
    expected,
    session: requested,
  }
  const common = { run, midTurn: false, program: null, untracked: null }
  pane.programRunning = false
  if (!restoring && !requested && pane.record.session?.hadTurn) {
    pane.update(common)
    return
  }
  const session = restoring ? restoring.session : requested
  if (session && session.id !== pane.record.session?.id) {
    const { id: sessionId, store } = session
    const reason = restoring ? 'successor' : 'resume'
    const change = { paneId: pane.id, agent: launch.agent, sessionId, store, reason }
    host.store.stageSessionChange({ ...change, at: Date.now() })
  }
  const cutOff = expected !== null && pane.record.cutOff
  pane.update({ ...common, launch, session, cutOff, asleep: false })
}

export async function activateRun(
  pane: LivePane,
  prepared: PreparedRun,
  pid: number,
): Promise<void> {
  const { descriptor, invocation, launch, tokenHash } = prepared
  const reports = launch.kind === 'conversation' && !launch.unhooked
  const status = reports ? 'starting' : 'idle'
  pane.agent = {
    descriptor,
    invocation,
    pid,
    status,
    endReason: null,
    typing: NOTHING_TYPED,
    lastHookAt: performance.now(),
    hasBackgroundWork: false,
    startedAt: performance.now(),
  }
  pane.terminalTitle = ''
  pane.publish()
  const started = (await processTable.get(pid))?.started
  const { run } = pane.record
  if (started && run?.tokenHash === tokenHash) {
    pane.update({ run: { ...run, process: { pid, started } } }, 'written')
  }
}
