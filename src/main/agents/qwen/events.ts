import { basename, dirname } from 'node:path'
import { failureFrom } from '../kit/failures'
import { type HookReader, hookReader, notifications, prompted, WORKING } from '../kit/hook-reader'
import { storeAbove } from '../kit/store-location'
import { projectName } from './store'

/** Stands for a long paste in `submitted_prompt`. Only `prompt` then has the text. */
const PASTE = /\[Pasted Content \d+ chars\]/

/** SessionEnd is left out: it is the same for a quit and a signal. */
export const hookEvents: HookReader = hookReader({
  fields: { subagent: 'agent_id' },
  bypassMode: 'yolo',
  storeIn: ({ transcript_path }) => storeAbove(transcript_path, 'projects', 2),
  // After `--worktree` or `/cd`, the session resumes only from the folder it is filed under.
  folderIn: ({ transcript_path = '', cwd = '' }) =>
    projectName(cwd) === basename(dirname(dirname(transcript_path))) ? cwd : undefined,
  events: {
    // Not idle: Qwen Code does not take keys yet, and compaction can come in the middle of a turn.
    SessionStart: ({ source = 'startup' }) => ({
      claim: source,
      ...(['resume', 'branch', 'compact'].includes(source) && { hadTurn: true }),
    }),
    // This hook also fires, with an empty prompt, when tool results go back to the model.
    UserPromptSubmit: ({ prompt, submitted_prompt: typed }) =>
      prompt ? prompted(typed && PASTE.test(typed) ? prompt : typed) : WORKING,
    // This hook comes once the user has allowed the tool.
    PreToolUse: WORKING,
    // Neither means idle: Qwen Code takes keys only once it sends `idle_prompt`.
    Stop: { outcome: 'finished' },
    StopFailure: ({ error_details, error }) => ({
      outcome: 'failed',
      failure: failureFrom(error_details ?? error),
    }),
    // Unlike Stop, `idle_prompt` also follows Esc, a refusal and an error.
    Notification: notifications({ permission_prompt: 'waiting', idle_prompt: 'idle' }),
  },
})
