import type { AgentDescriptor } from '../descriptor'
import type { ArgumentParser } from './arguments'
import { commandRules } from './command-rules'
import { homeOf } from './environment'

type Heading = Pick<AgentDescriptor, 'id' | 'name' | 'defaultCommand' | 'packages' | 'installHint'>

/**
 * An agent that Reprise recognises and starts, but for which no safe resume is known.
 * @param why what the user is told before and after a reboot, with their way back to the conversation
 */
export function notResumable(
  heading: Heading,
  parser: ArgumentParser,
  why: string,
): AgentDescriptor {
  return {
    ...heading,
    ...commandRules({ parser, sessionId: /(?!)/, resumeFlag: '' }),
    notResumable: why,
    variables: { credentials: [], store: [], transient: /(?!)/ },
    confirmsBy: 'prompt',
    storeOf: ({ env }) => homeOf(env),
    hooksSilenced: () => why,
    attach: async () => ({ args: [], env: {} }),
    readEvent: () => null,
    judgeExit: () => 'unknown',
    stopMethod: () => ({ kind: 'signal', signal: 'SIGTERM' }),
    findSession: async () => ({ kind: 'unchecked' }),
    findHolders: async () => [],
  }
}
