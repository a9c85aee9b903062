import { AGENT_IDS, agentCapability, LAUNCH_CAPABILITIES } from '../../../shared/protocol/agents'
import { CLIENT_CAPABILITIES, REMOTE_CAPABILITIES } from '../../../shared/protocol/capabilities'

/** Filled in by the build. */
export const VERSION: string = process.env.REPRISE_BUILD_VERSION ?? '0.0.0'

export const CAPABILITIES: string[] = [
  ...AGENT_IDS.map(agentCapability),
  ...LAUNCH_CAPABILITIES.values(),
  ...REMOTE_CAPABILITIES,
  ...CLIENT_CAPABILITIES,
]
