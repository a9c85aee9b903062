import {
  FINISHED,
  type HookReader,
  hookReader,
  INTERRUPTED,
  notifications,
  prompted,
  startedAndReady,
  type TextFields,
  WORKING,
} from '../kit/hook-reader'
import { storeAbove } from '../kit/store-location'
import { headerOf, isSideChat } from './transcript'

/** Only a subagent's first event names its caller. For later events, its transcript is read. */
export function isAside({ transcript_path: file }: TextFields): boolean {
  return file !== undefined && (isSideChat(file) || Boolean(headerOf(file)?.callingSessionId))
}

const questions = notifications({ permission_prompt: 'waiting', elicitation_dialog: 'waiting' })

/** SessionEnd is left out: it gives the same reason for a quit and for a signal. */
export const hookEvents: HookReader = hookReader({
  fields: { subagent: 'calling_session_id' },
  storeIn: ({ transcript_path }) => storeAbove(transcript_path, 'sessions', 1),
  events: {
    SessionStart: startedAndReady,
    UserPromptSubmit: ({ prompt }) => prompted(prompt),
    // `idle_prompt` is sent instead of Stop when the user interrupts.
    Notification: (text, payload) =>
      text.notification_type === 'idle_prompt' ? INTERRUPTED : questions(text, payload),
    PostToolUse: WORKING,
    Stop: FINISHED,
  },
})
