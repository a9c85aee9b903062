import { AGENT_IDS, resumeCapability } from '../../shared/agents'
import { HISTORY_CAPABILITIES } from '../../shared/history'

/** Filled in by the build. */
export const VERSION: string = process.env.REPRISE_BUILD_VERSION ?? '0.0.0'

export const CAPABILITIES: string[] = [
  ...AGENT_IDS.map(resumeCapability),
  ...Object.values(HISTORY_CAPABILITIES),
]
