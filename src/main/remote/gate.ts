// The capability gate: a host is never asked to start an agent that it does not know.
import { compareVersions, validate } from 'compare-versions'
import { agentCapability } from '../../shared/protocol/agents'
import type { HostInfo } from '../../shared/protocol/state'
import { agentName } from '../agents/lookup'
import { CAPABILITIES, VERSION } from '../machine/host/version'

export function missingCapabilities(info: HostInfo | null): string[] {
  return info ? CAPABILITIES.filter((capability) => !info.capabilities.includes(capability)) : []
}

/** Why that host must not be sent this agent; null when it may. */
export function gateRefusal(host: string, info: HostInfo, agent: string | null): string | null {
  if (agent === null || info.capabilities.includes(agentCapability(agent))) return null
  return `Reprise ${info.version} on ${host} does not know ${agentName(agent)}. Update that host.`
}

export function downgradeRefusal(host: string, info: HostInfo): string | null {
  if (!validate(info.version))
    return `${host} gives its version as "${info.version}", so Reprise cannot tell which is newer.`
  if (compareVersions(info.version, VERSION) <= 0) return null
  return `${host} runs Reprise ${info.version}, which is newer than this one (${VERSION}).`
}
