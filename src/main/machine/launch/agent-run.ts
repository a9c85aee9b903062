// Prepares an agent's run, the same whether the host spawns it or a shim execs it.

import { messageOf } from '../../../shared/protocol/messages'
import type { AgentDescriptor, CommandParts, Invocation, McpCommand } from '../../agents/descriptor'
import { cleanTitle } from '../../base/titles'
import type { AgentStores } from '../agent-stores/agent-stores'
import type { Launch, Run, Session } from '../store/records'
import type { Integration } from './integration'
import { newToken } from './tokens'

export interface AgentStart {
  descriptor: AgentDescriptor
  invocation: Invocation
  launch: Launch
  /** Set for a restore: the session that the record must hold, or null for a new conversation. */
  restoring?: { session: Session | null; expected: string | null }
  /** The user has just chosen this folder for the session. */
  isFolderChosen?: boolean
}

export interface PreparedRun extends AgentStart {
  /** Hook flags and the launch's token. */
  attach: CommandParts
  tokenHash: string
  /** A conversation that the user's own arguments resume. */
  requested: Session | null
  behind?: Run['behind']
}

export interface RunNeeds {
  stores: AgentStores
  integration: Integration
  /** Null unless the settings give agents Reprise's tools. */
  mcpCommand(): McpCommand | null
}

async function attachHooks(
  { stores, integration, mcpCommand }: RunNeeds,
  { descriptor, invocation, launch }: AgentStart,
): Promise<{ parts: CommandParts; unhooked: string | null }> {
  const none: CommandParts = { args: [], env: {} }
  if (launch.kind === 'service') return { parts: none, unhooked: null }
  try {
    const { variables, ...places } = integration.hookPlaces(descriptor, invocation)
    const { parts, unhooked } = await stores.attachHooks(descriptor, {
      ...invocation,
      ...places,
    })
    // The command is not there in a container.
    const server = launch.container ? null : mcpCommand()
    const args = [...parts.args, ...((server && descriptor.withMcp?.(server)) ?? [])]
    return { parts: { args, env: { ...parts.env, ...variables } }, unhooked }
  } catch (error) {
    // The user still gets their agent, with a pane that says it is unprotected.
    const unhooked = `Hooks could not be attached to ${descriptor.name}: ${messageOf(error)}`
    return { parts: none, unhooked }
  }
}

async function requestedSession(
  stores: AgentStores,
  { descriptor, invocation }: AgentStart,
): Promise<Session | null> {
  const id = descriptor.requestedSession(invocation.args)
  if (!id) return null
  const asked = { id, store: await stores.storeOf(descriptor, invocation) }
  const lookup = await stores.findSession(descriptor, asked, invocation.env, invocation.cwd)
  if (lookup.kind === 'unchecked')
    return { ...asked, hadTurn: true, title: null, bypassesPermissions: null }
  if (lookup.kind !== 'found') return null
  const title = cleanTitle(lookup.title)
  return { ...lookup.session, hadTurn: true, title, bypassesPermissions: null }
}

/** Does all the waiting, and changes nothing about the pane. */
export async function prepareRun(needs: RunNeeds, start: AgentStart): Promise<PreparedRun> {
  const { descriptor, invocation, launch, restoring, isFolderChosen = false } = start
  // A container's paths are not this machine's.
  if (restoring?.session && !launch.container)
    await needs.stores.moveSession(descriptor, restoring.session, invocation.cwd, isFolderChosen)
  const { parts, unhooked } = await attachHooks(needs, start)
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
    requested: start.restoring ? null : await requestedSession(needs.stores, start),
  }
}
