import { isAgentId } from '../../shared/protocol/agents'
import { HostError } from '../../shared/protocol/messages'
import type { CustomAgent } from './custom/definition'
import { customDescriptor } from './custom/descriptor'
import type { AgentDescriptor } from './descriptor'
import { AGENTS } from './registry'

let customAgents: AgentDescriptor[] = []
const customDefinitions = new WeakMap<AgentDescriptor, CustomAgent>()

/** Replaces the custom agents for this whole thread. */
export function setCustomAgents(definitions: Record<string, CustomAgent>): void {
  customAgents = Object.entries(definitions).map(([id, definition]) => {
    const descriptor = customDescriptor(id, definition)
    customDefinitions.set(descriptor, definition)
    return descriptor
  })
}

/** What a custom agent was made from, even if the settings have changed since. */
export function definitionOf(agent: AgentDescriptor): CustomAgent | undefined {
  return customDefinitions.get(agent)
}

export function allAgents(): AgentDescriptor[] {
  return [...Object.values(AGENTS), ...customAgents]
}

/** Undefined for an agent that only a newer build, or other settings, know. */
export function findAgent(id: string): AgentDescriptor | undefined {
  return isAgentId(id) ? AGENTS[id] : customAgents.find((agent) => agent.id === id)
}

export function requireAgent(id: string): AgentDescriptor {
  const agent = findAgent(id)
  if (agent) return agent
  const known = allAgents().map((other) => other.id)
  throw new HostError('invalid', `"${id}" is not an agent. Use one of ${known.join(', ')}.`)
}

/** Why its sessions cannot go to another machine. Null if they can. */
export function whyUnmovable({ name, moving, keeping }: AgentDescriptor): string | null {
  if (typeof moving === 'string') return moving
  if (!keeping) return `Reprise cannot read ${name}'s store, so it cannot copy its conversations.`
  return moving ? null : `Reprise does not know how to have ${name} resume in another folder.`
}

export function agentName(id: string): string {
  return findAgent(id)?.name ?? id
}
