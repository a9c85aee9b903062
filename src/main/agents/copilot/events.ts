import {
  FINISHED,
  type HookReader,
  hookReader,
  notifications,
  prompted,
  WORKING,
} from '../kit/hook-reader'
import { type Fields, stringOf } from '../kit/loose-json'
import { type QuestionParts, toRun } from '../kit/questions'
import { storeAbove } from '../kit/store-location'

function questionIn({ message }: Fields): QuestionParts | null {
  const command = /^Run command: (.+)$/s.exec(stringOf(message) ?? '')?.[1]
  return command ? toRun(command) : null
}

/** SessionEnd is of no use: a quit, a signal and `/clear` all give the same reason. */
export const hookEvents: HookReader = hookReader({
  // Notifications use the second spelling.
  fields: { session: ['session_id', 'sessionId'], subagent: 'agent_id' },
  storeIn: ({ transcript_path }) => storeAbove(transcript_path, 'session-state', 1),
  events: {
    // This hook comes with the first prompt, so it does not mean idle.
    SessionStart: ({ source = 'new' }) => ({ claim: source === 'new' ? 'startup' : source }),
    UserPromptSubmit: ({ prompt }) =>
      prompted(prompt?.startsWith('<system_notification>') ? undefined : prompt),
    // Used in place of PermissionRequest, which also fires for tools that need no answer.
    Notification: notifications(
      { permission_prompt: 'waiting', elicitation_dialog: 'waiting' },
      questionIn,
    ),
    PostToolUse: WORKING,
    Stop: FINISHED,
  },
})
