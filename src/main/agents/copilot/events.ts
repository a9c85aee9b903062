import * as z from 'zod'
import type { AgentStatus, Environment, SessionRef } from '../descriptor'
import {
  type HookReader,
  hookReader,
  IDLE,
  notifications,
  prompted,
  WORKING,
} from '../kit/hook-reader'
import { lastEntries } from '../kit/json-lines'
import { optionalText } from '../kit/loose-json'
import { storeAbove } from '../kit/store-location'
import { logOf, storeHolding } from './store'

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
    Notification: notifications({ permission_prompt: 'waiting', elicitation_dialog: 'waiting' }),
    PostToolUse: WORKING,
    Stop: IDLE,
  },
})

const Logged = z.object({ type: z.string(), timestamp: z.string(), agentId: optionalText })

function statusAfter({ type, agentId }: z.infer<typeof Logged>): AgentStatus | [] {
  if (type === 'permission.requested') return 'waiting'
  if (type === 'permission.completed') return 'working'
  if (agentId) return []
  if (type === 'user.message') return 'working'
  return type === 'abort' || type === 'session.error' ? 'idle' : []
}

/** No hook tells of an answered question, or of a turn that Esc or an error ended. The log does. */
export function observeStatus(
  session: SessionRef,
  env: Environment,
  since: number,
): AgentStatus | null {
  try {
    const lines = lastEntries(logOf(storeHolding(session, env), session.id), Logged)
    const recent = lines.filter(({ timestamp }) => Date.parse(timestamp) >= since)
    return recent.flatMap(statusAfter).at(-1) ?? null
  } catch {
    return null
  }
}
