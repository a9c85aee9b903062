import type { AgentExit } from '../descriptor'
import {
  answered,
  failed,
  type HookReader,
  hookReader,
  prompted,
  startedAndReady,
} from '../kit/hook-reader'

import { listOf } from '../kit/loose-json'
import { storeAbove } from '../kit/store-location'
import { permissionRequested, toolEnded } from './questions'
import { withoutPasteTags } from './transcript'

/** A background task reports back as if it were the user. */
function asTyped(prompt = ''): string | undefined {
  return prompt.startsWith('<task-notification>') ? undefined : withoutPasteTags(prompt)
}

export const hookEvents: HookReader = hookReader({
  fields: { subagent: 'agent_id', title: 'session_title' },
  bypassMode: 'bypassPermissions',
  storeIn: ({ transcript_path }) => storeAbove(transcript_path, 'projects', 1),
  events: {
    SessionStart: startedAndReady,
    UserPromptSubmit: ({ prompt }) => prompted(asTyped(prompt)),
    PermissionRequest: permissionRequested,
    PostToolUse: toolEnded,
    PostToolUseFailure: toolEnded,
    Stop: ({ last_assistant_message }, { background_tasks, session_crons }) => ({
      ...answered(last_assistant_message),
      hasBackgroundWork: listOf(background_tasks).length + listOf(session_crons).length > 0,
    }),
    StopFailure: ({ last_assistant_message: said, error }) =>
      failed(said ?? error, { isLimit: error === 'rate_limit' }),
    // After these two reasons the process lives on, with another session.
    SessionEnd: ({ reason = 'other' }) =>
      ['clear', 'resume'].includes(reason) ? null : { endReason: reason },
  },
})

/** SIGINT also gives status 0, so only the reason shows that the user quit. */
export function judgeExit({ status, endReason }: AgentExit): 'quit' | 'died' | 'unknown' {
  if (endReason === 'prompt_input_exit' || endReason === 'logout') return 'quit'
  return endReason === null && status === 0 ? 'unknown' : 'died'
}
