import type { AgentStatus } from '../descriptor'
import { FINISHED, type HookReader, hookReader, IDLE, prompted, WORKING } from '../kit/hook-reader'
import { LOCAL_ID, SESSION_ID } from './location'

/** The mark blinks. */
const ACTION_REQUIRED = /^\[ [!.] \] Action Required/

/** The payloads are those of Reprise's own mod, in resources/host/letta-plugin. */
export const hookEvents: HookReader = hookReader({
  fields: { event: 'event', session: ['id'], title: 'title' },
  sessionId: SESSION_ID,
  bypassMode: 'unrestricted',
  storeIn: ({ id = '', store }) => (store && LOCAL_ID.test(id) ? store : null),
  folderIn: ({ cwd }) => cwd,
  events: {
    conversation_open: ({ id = '', reason = 'startup' }, { hadTurn }) => ({
      claim: reason,
      // Nothing here shows that a conversation on a server is empty.
      hadTurn: hadTurn === true || !LOCAL_ID.test(id),
      ...IDLE,
    }),
    turn_start: ({ prompt }) => prompted(prompt),
    request_start: WORKING,
    tool_start: WORKING,
    // A prompt that was typed in mid-turn ends that turn, and Letta works on.
    turn_joined: { outcome: 'finished', isAnswerless: true },
    turn_end: FINISHED,
    // `observeOutcome` tells a failure from an interruption.
    turn_stopped: IDLE,
    // The claim has the summary kept at once.
    compact_end: { claim: 'compact', hadTurn: true },
  },
})

/** No event tells a mod of an approval. A title without its spinner need not mean that Letta is idle. */
export function statusInTitle(title: string): AgentStatus | null {
  return ACTION_REQUIRED.test(title) ? 'waiting' : null
}
