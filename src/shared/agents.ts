export const AGENT_IDS = ['hermes', 'claude', 'codex'] as const

export type AgentId = (typeof AGENT_IDS)[number]

/** Records and messages name agents by string, since a newer build may know more of them. */
export function isAgentId(id: string): id is AgentId {
  return (AGENT_IDS as readonly string[]).includes(id)
}

export function resumeCapability(agent: string): string {
  return `agent-session.${agent}-resume.v1`
}
