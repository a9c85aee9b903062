import type { AgentDescriptor } from '../descriptor'
import { type CommandRules, type CommandShape, commandRules } from './command-rules'
import { MATCHES_NOTHING } from './define-agent'

/**
 * The members of an agent that Reprise recognises and starts, but for which no safe resume is known.
 * @param why what the user is told before and after a reboot, with their way back to the conversation
 */
export function notResumable(
  shape: Pick<CommandShape, 'parser' | 'isBypass'>,
  why: string,
): CommandRules & Pick<AgentDescriptor, 'notResumable' | 'confirmsBy' | 'hooksSilenced'> {
  return {
    ...commandRules({ ...shape, sessionId: MATCHES_NOTHING, resumeFlag: '' }),
    notResumable: why,
    confirmsBy: 'prompt',
    hooksSilenced: () => why,
  }
}
