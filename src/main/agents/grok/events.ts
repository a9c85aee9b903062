import {
  FAILED,
  FINISHED,
  failed,
  type HookReader,
  hookReader,
  INTERRUPTED,
  notifications,
  prompted,
  startedAndReady,
  type TextFields,
  WORKING,
} from '../kit/hook-reader'
import { listOf } from '../kit/loose-json'
import { storeAbove } from '../kit/store-location'
import { isWorktree } from './folders'
import { isWakeUp } from './transcript'

const notified = notifications({ permission_prompt: 'waiting', elicitation_dialog: 'waiting' })

function storeIn({ transcriptPath }: TextFields): string | null {
  return storeAbove(transcriptPath, 'sessions', 2)
}

function worktreeIn(text: TextFields): string | undefined {
  const store = storeIn(text)
  return store && isWorktree(store, text.cwd ?? '') ? text.cwd : undefined
}

/** SessionEnd is of no use: a quit and a signal give the same reason. */
export const hookEvents: HookReader = hookReader({
  // Grok also sends Claude Code's field names. Only its own show that a payload is Grok's.
  fields: { session: ['sessionId'], subagent: 'subagentType', required: ['hookEventName'] },
  bypassMode: 'bypassPermissions',
  storeIn,
  folderIn: worktreeIn,
  events: {
    SessionStart: ({ source }) =>
      startedAndReady({ source: source === 'load' ? 'resume' : 'startup' }),
    // A session in the background can be woken too, so a wake-up does not claim the screen.
    UserPromptSubmit: ({ prompt = '' }) => (isWakeUp(prompt) ? WORKING : prompted(prompt)),
    Notification: ({ notificationType }, payload) =>
      notified({ notification_type: notificationType }, payload),
    PostToolUse: WORKING,
    PostToolUseFailure: WORKING,
    // Another Stop comes as Grok exits, even in the middle of a turn.
    Stop: ({ reason, lastAssistantMessage }, { backgroundTasks, sessionCrons }) =>
      reason === 'end_turn'
        ? {
            ...FINISHED,
            ...(!lastAssistantMessage && { isAnswerless: true }),
            hasBackgroundWork: listOf(backgroundTasks).length + listOf(sessionCrons).length > 0,
          }
        : null,
    StopFailure: ({ errorDetails, error }) => failed(errorDetails ?? error),
    // Grok itself cancels a turn that is over its limit or makes no progress.
    StopCancelled: ({ cancelledBy }) => (cancelledBy === 'runtime' ? FAILED : INTERRUPTED),
  },
})
