import { basename, dirname } from 'node:path'
import * as z from 'zod'
import type { AgentEvent, AgentStatus, Environment, SessionRef } from '../descriptor'
import { lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'
import { logOf, storeHolding } from './store'

const detail = z.string().optional().catch(undefined)
const id = z.string().regex(UUID).optional()
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: id,
  /** Notifications spell it this way. */
  sessionId: id,
  agent_id: z.unknown().optional(),
  transcript_path: detail,
  source: detail,
  prompt: detail,
  notification_type: detail,
})

type Reading = (payload: z.infer<typeof Payload>) => Omit<AgentEvent, 'session'> | null

const QUESTIONS = ['permission_prompt', 'elicitation_dialog']

/** SessionEnd is of no use: a quit, a signal and `/clear` all give the same reason. */
const READINGS = new Map<string, Reading>([
  // It comes with the first prompt, so it does not mean idle.
  ['SessionStart', ({ source = 'new' }) => ({ claim: source === 'new' ? 'startup' : source })],
  [
    'UserPromptSubmit',
    ({ prompt }) => ({
      claim: 'prompt',
      hadTurn: true,
      status: 'working',
      ...(prompt && !prompt.startsWith('<system_notification>') && { prompt }),
    }),
  ],
  // PermissionRequest also fires for tools that need no answer.
  [
    'Notification',
    ({ notification_type: type = '' }) => (QUESTIONS.includes(type) ? { status: 'waiting' } : null),
  ],
  ['PostToolUse', () => ({ status: 'working' })],
  ['Stop', () => ({ status: 'idle' })],
])

export const HOOK_EVENTS: string[] = [...READINGS.keys()]

function storeAround(transcript = ''): string | null {
  const sessions = dirname(dirname(transcript))
  return basename(sessions) === 'session-state' ? dirname(sessions) : null
}

export function readEvent(input: unknown): AgentEvent | null {
  const payload = Payload.safeParse(input).data
  const id = payload?.session_id ?? payload?.sessionId
  if (!payload || !id || payload.agent_id) return null
  const reading = READINGS.get(payload.hook_event_name)?.(payload)
  return reading
    ? { session: { id, store: storeAround(payload.transcript_path) }, ...reading }
    : null
}

const Logged = z.object({ type: z.string(), timestamp: z.string(), agentId: detail })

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
