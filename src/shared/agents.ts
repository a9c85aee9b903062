export const AGENT_IDS = ['hermes', 'claude', 'codex'] as const

export type AgentId = (typeof AGENT_IDS)[number]

/** Records and messages name agents by string, since a newer build may know more of them. */
export function isAgentId(id: string): id is AgentId {
  return (AGENT_IDS as readonly string[]).includes(id)
}

/** What a host lists in its handshake for each agent that it can resume. */
export const RESUME_CAPABILITIES: Record<AgentId, string> = {
  hermes: 'agent-session.hermes-resume.v1',
  claude: 'agent-session.claude-resume.v1',
  codex: 'agent-session.codex-resume.v1',
}

export function resumeCapability(agent: string): string {
  return isAgentId(agent) ? RESUME_CAPABILITIES[agent] : `agent-session.${agent}-resume.v1`
}
