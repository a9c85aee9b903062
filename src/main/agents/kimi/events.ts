import * as z from 'zod'
import type { AgentEvent, AgentExit } from '../descriptor'
import { textOf } from '../kit/loose-json'
import { SESSION_ID } from './store'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().regex(SESSION_ID),
  session_title: detail,
  source: detail,
  reason: detail,
  decision: detail,
  tool_name: detail,
  prompt: z.unknown().optional(),
})

const Envelope = z.object({ store: z.string(), payload: z.unknown() })

interface Hook {
  /** Kimi runs the hook only where this matches the tool's name, or the turn's origin. */
  matcher?: string
  read(payload: z.infer<typeof Payload>): Omit<AgentEvent, 'session'> | null
}

const QUESTION_TOOL = 'AskUserQuestion'

/** Kimi does not wait for TurnStarted or PostToolUse, so matchers keep them to where nothing else tells. */
export const HOOKS = new Map<string, Hook>([
  [
    'SessionStart',
    {
      // Not idle: it comes with the first prompt, or on resume before Kimi reads the keyboard.
      read: ({ source = 'startup' }) => ({ claim: source }),
    },
  ],
  [
    'UserPromptSubmit',
    {
      read: ({ prompt }) => ({
        claim: 'prompt',
        hadTurn: true,
        status: 'working',
        prompt: textOf(prompt),
      }),
    },
  ],
  // Skills, goals and finished background tasks start turns without a prompt.
  ['TurnStarted', { matcher: '^(?!user$)', read: () => ({ hadTurn: true, status: 'working' }) }],
  [
    'PreToolUse',
    { read: ({ tool_name }) => ({ status: tool_name === QUESTION_TOOL ? 'waiting' : 'working' }) },
  ],
  ['PermissionRequest', { read: () => ({ status: 'waiting' }) }],
  [
    'PermissionResult',
    { read: ({ decision }) => (decision === 'cancelled' ? null : { status: 'working' }) },
  ],
  // A subagent's Stop looks like its parent's. The end of the tool that ran it puts that right.
  ['PostToolUse', { matcher: `^(Agent|${QUESTION_TOOL})`, read: () => ({ status: 'working' }) }],
  ['Stop', { read: () => ({ status: 'idle' }) }],
  ['StopFailure', { read: () => ({ status: 'idle' }) }],
  ['Interrupt', { read: () => ({ status: 'idle' }) }],
  ['SessionEnd', { read: ({ reason = 'other' }) => ({ endReason: reason }) }],
])

export function readEvent(input: unknown): AgentEvent | null {
  const envelope = Envelope.safeParse(input).data
  const payload = Payload.safeParse(envelope?.payload ?? input).data
  const reading = payload && HOOKS.get(payload.hook_event_name)?.read(payload)
  if (!payload || !reading) return null
  const { session_id: id, session_title: title } = payload
  return { session: { id, store: envelope?.store ?? null }, ...reading, ...(title && { title }) }
}

/** A signal ends it without a SessionEnd. So does a quit before the first prompt. */
export function judgeExit({ status, endReason }: AgentExit): 'quit' | 'died' | 'unknown' {
  if (status !== 0) return 'died'
  return endReason === 'exit' ? 'quit' : 'unknown'
}
