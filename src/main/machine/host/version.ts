import {
  AGENT_IDS,
  agentCapability,
  CUSTOM_AGENTS_CAPABILITY,
} from '../../../shared/protocol/agents'
import { GIT_CAPABILITY } from '../../../shared/protocol/git'
import { HISTORY_CAPABILITIES } from '../../../shared/protocol/history'

/** Filled in by the build. */
export const VERSION: string = process.env.REPRISE_BUILD_VERSION ?? '0.0.0'

export const CAPABILITIES: string[] = [
  ...AGENT_IDS.map(agentCapability),
  CUSTOM_AGENTS_CAPABILITY,
  GIT_CAPABILITY,
  ...Object.values(HISTORY_CAPABILITIES),
]
