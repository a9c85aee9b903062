// What a remote's handshake rules out. A host is never sent an agent or a call that it does not know.
import { compareVersions, validate } from 'compare-versions'
import { agentCapability, LAUNCH_CAPABILITIES } from '../../shared/protocol/agents'
import { CLIENT_CAPABILITIES, lacksCapability } from '../../shared/protocol/capabilities'
import { type Method, rowOf } from '../../shared/protocol/methods'
import type { HostInfo } from '../../shared/protocol/state'
import { agentName } from '../agents/lookup'
import { CAPABILITIES, VERSION } from '../machine/host/version'

export function missingCapabilities(info: HostInfo | null): string[] {
  const useful = CAPABILITIES.filter((capability) => !CLIENT_CAPABILITIES.includes(capability))
  return info ? useful.filter((capability) => !info.capabilities.includes(capability)) : []
}

/** Why that host must not be sent this call; null when it may. */
export function callRefusal(
  host: string,
  info: HostInfo,
  method: Method,
  params: object,
): string | null {
  const { needs } = rowOf(method)
  const needed = typeof needs === 'function' ? needs(params as never) : needs
  return needed ? lacksCapability(host, info.capabilities, needed) : null
}

/**
 * Why that host must not be sent this agent; null when it may.
 * @param sessionId the session to resume, or null for a new conversation
 */
export function agentRefusal(
  host: string,
  info: HostInfo,
  agent: string | null,
  sessionId: string | null,
): string | null {
  if (agent === null || info.capabilities.includes(agentCapability(agent))) return null
  const canLaunch = info.capabilities.some((listed) => listed === LAUNCH_CAPABILITIES.get(agent))
  if (canLaunch && sessionId === null) return null
  if (canLaunch)
    return `Reprise ${info.version} on ${host} cannot resume ${agentName(agent)}. Update that host.`
  return `Reprise ${info.version} on ${host} does not know ${agentName(agent)}. Update that host.`
}

export function downgradeRefusal(host: string, info: HostInfo): string | null {
  if (!validate(info.version))
    return `${host} gives its version as "${info.version}", so Reprise cannot tell which is newer.`
  if (compareVersions(info.version, VERSION) <= 0) return null
  return `${host} runs Reprise ${info.version}, which is newer than this one (${VERSION}).`
}

/** What to add to the readiness of that host's agent panes, since it checks less than this one. */
export function readinessCaveats(host: string, info: HostInfo | undefined): string[] {
  if (!info || info.capabilities.includes('turns.v1')) return []
  return [
    `Reprise ${info.version} on ${host} does not check that every turn comes back. Update that host.`,
  ]
}
