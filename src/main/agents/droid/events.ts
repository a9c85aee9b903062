import { basename, dirname } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentStatus } from '../descriptor'
import { UUID } from '../kit/session-ids'
import { headerOf, SIDE_CHATS } from './store'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(UUID),
  transcript_path: detail,
  calling_session_id: detail,
  source: detail,
  prompt: detail,
  notification_type: detail,
})
type Payload = z.infer<typeof Payload>

const NOTIFICATIONS = new Map<string, AgentStatus>([
  ['permission_prompt', 'waiting'],
  ['elicitation_dialog', 'waiting'],
  // Sent instead of Stop when the user interrupts.
  ['idle_prompt', 'idle'],
])

/** SessionEnd is left out: it gives the same reason for a quit and for a signal. */
const READINGS = new Map<string, (payload: Payload) => Omit<AgentEvent, 'session'> | null>([
  [
    'SessionStart',
    ({ source = 'startup' }) => ({
      claim: source,
      // Compaction can come in the middle of a turn.
      ...(source !== 'compact' && { status: 'idle' }),
      ...(['resume', 'compact'].includes(source) && { hadTurn: true }),
    }),
  ],
  [
    'UserPromptSubmit',
    ({ prompt }) => ({ claim: 'prompt', hadTurn: true, status: 'working', prompt }),
  ],
  [
    'Notification',
    ({ notification_type: type = '' }) =>
      NOTIFICATIONS.has(type) ? { status: NOTIFICATIONS.get(type) } : null,
  ],
  ['PostToolUse', () => ({ status: 'working' })],
  ['Stop', () => ({ status: 'idle' })],
])

export const HOOK_EVENTS: string[] = [...READINGS.keys()]

/** Only a subagent's first event names its caller; for the others, its transcript has to tell. */
function isChild({ calling_session_id: caller, transcript_path: file }: Payload): boolean {
  if (caller || !file) return Boolean(caller)
  return basename(dirname(file)) === SIDE_CHATS || Boolean(headerOf(file)?.callingSessionId)
}

function storeHolding(transcript = ''): string | null {
  const sessions = dirname(dirname(transcript))
  return basename(sessions) === 'sessions' ? dirname(sessions) : null
}

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  const reading = payload && READINGS.get(payload.hook_event_name)?.(payload)
  if (!payload || !reading || isChild(payload)) return null
  const store = storeHolding(payload.transcript_path)
  return { session: { id: payload.session_id, store }, ...reading }
}
