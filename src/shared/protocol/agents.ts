const RESUMABLE_IDS = [
  'hermes',
  'claude',
  'codex',
  'kimi',
  'gemini',
  'opencode',
  'copilot',
  'qwen',
  'pi',
  'letta',
  'grok',
  'kilo',
  'omp',
  'kiro',
  'dsh',
  'droid',
  'cursor',
  'amp',
] as const

/** The agents that are built in. Settings can describe more. */
export const AGENT_IDS = [...RESUMABLE_IDS, 'command-code'] as const

export type AgentId = (typeof AGENT_IDS)[number]

/** Records and messages name agents by string, since a newer build may know more of them. */
export function isAgentId(id: string): id is AgentId {
  return (AGENT_IDS as readonly string[]).includes(id)
}

/** What a host lists in its handshake for each agent that it can resume. */
const RESUME_CAPABILITIES: Record<(typeof RESUMABLE_IDS)[number], string> = {
  hermes: 'agent-session.hermes-resume.v1',
  claude: 'agent-session.claude-resume.v1',
  codex: 'agent-session.codex-resume.v1',
  kimi: 'agent-session.kimi-resume.v1',
  gemini: 'agent-session.gemini-resume.v1',
  opencode: 'agent-session.opencode-resume.v1',
  copilot: 'agent-session.copilot-resume.v1',
  qwen: 'agent-session.qwen-resume.v1',
  pi: 'agent-session.pi-resume.v1',
  letta: 'agent-session.letta-resume.v1',
  grok: 'agent-session.grok-resume.v1',
  kilo: 'agent-session.kilo-resume.v1',
  omp: 'agent-session.omp-resume.v1',
  kiro: 'agent-session.kiro-resume.v1',
  dsh: 'agent-session.dsh-resume.v1',
  droid: 'agent-session.droid-resume.v1',
  cursor: 'agent-session.cursor-resume.v1',
  amp: 'agent-session.amp-resume.v1',
}

/** What hosts listed for an agent before they could resume it. Their clients still look for these. */
export const LAUNCH_CAPABILITIES: ReadonlyMap<string, string> = new Map([
  ['amp', 'agent-session.amp-launch.v1'],
])

/** What a host must list before it is sent this agent. One that cannot resume is only launched. */
export function agentCapability(agent: string): string {
  const resumable = RESUMABLE_IDS.find((id) => id === agent)
  if (resumable) return RESUME_CAPABILITIES[resumable]
  return `agent-session.${agent}-${isAgentId(agent) ? 'launch' : 'resume'}.v1`
}
