import { AGENT_IDS, isAgentId } from '../../shared/agents'
import { HostError } from '../../shared/protocol'
import type { AgentDescriptor } from './descriptor'
import { AGENTS } from './registry'

/** Undefined for an agent that only a newer build knows. */
export function findAgent(id: string): AgentDescriptor | undefined {
  return isAgentId(id) ? AGENTS[id] : undefined
}

export function requireAgent(id: string): AgentDescriptor {
  const agent = findAgent(id)
  if (agent) return agent
  throw new HostError('invalid', `"${id}" is not an agent. Use one of ${AGENT_IDS.join(', ')}.`)
}

export function agentName(id: string): string {
  return findAgent(id)?.name ?? id
}
