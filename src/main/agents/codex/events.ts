import { join, sep } from 'node:path'
import type { AgentExit } from '../descriptor'
import type { TextFields } from '../kit/hook-reader'
import { answered, type HookReader, hookReader, INTERRUPTED, prompted } from '../kit/hook-reader'
import { permissionRequested, toolEnded } from './questions'
import { kindOfThread, storeHolding } from './store'

export const hookEvents: HookReader = hookReader({
  // The path is null for a thread that is never saved, and so could never be resumed.
  fields: { subagent: 'agent_id', required: ['transcript_path'] },
  bypassMode: 'bypassPermissions',
  storeIn: ({ transcript_path = '' }) => storeHolding(transcript_path),
  folderIn({ transcript_path = '', cwd }, _, { claim }) {
    const store = storeHolding(transcript_path)
    return claim && store && cwd?.startsWith(join(store, 'worktrees') + sep) ? cwd : undefined
  },
  events: {
    // This hook waits for the session's next prompt, so it says nothing of the status.
    SessionStart: ({ source = 'startup' }) => ({ claim: source }),
    UserPromptSubmit: ({ prompt }) => prompted(prompt),
    PermissionRequest: permissionRequested,
    PostToolUse: toolEnded,
    Stop: ({ last_assistant_message }) => answered(last_assistant_message),
    Interrupt: INTERRUPTED,
    SessionEnd: ({ reason = 'other' }) => ({ endReason: reason }),
  },
})

/** A side chat's payloads look like a fork's, so this reads the transcript's first line. */
export function isAside({ transcript_path = '' }: TextFields): boolean {
  return kindOfThread(transcript_path) === 'aside'
}

const SIGINT_STATUS = 130

/** A signal never gives status 0 or a SessionEnd. A second Ctrl+C while quitting gives 130. */
export function judgeExit({ status, endReason }: AgentExit): 'quit' | 'died' {
  return status === 0 || (status === SIGINT_STATUS && endReason !== null) ? 'quit' : 'died'
}
