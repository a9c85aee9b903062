import * as z from 'zod'
import type { AgentEvent, AgentExit } from '../descriptor'
import {
  asking,
  type HookReader,
  hookReader,
  type Meaning,
  prompted,
  WAITING,
  WORKING,
} from '../kit/hook-reader'
import { textOf } from '../kit/loose-json'
import { toUse } from '../kit/questions'
import { SESSION_ID } from './store'

const QUESTION_TOOL = 'AskUserQuestion'
/** The payload does not say whether the turn was a subagent's. */
const SOME_TURN_ENDED: Meaning = { mayHaveEnded: true }

/**
 * Kimi runs these hooks only where the pattern matches the turn's origin or the tool's name. It does
 * not wait for them, so they are kept to the cases that no other hook covers.
 */
export const MATCHERS: Partial<Record<string, string>> = {
  TurnStarted: '^(?!user$)',
  PostToolUse: `^${QUESTION_TOOL}`,
}

export const hookEvents: HookReader = hookReader({
  fields: { title: 'session_title' },
  sessionId: SESSION_ID,
  events: {
    // Not idle: this hook comes with the first prompt, or on resume before Kimi reads the keyboard.
    SessionStart: ({ source = 'startup' }) => ({ claim: source }),
    UserPromptSubmit: (_, { prompt }) => prompted(textOf(prompt)),
    // Skills, goals and finished background tasks start turns without a prompt.
    TurnStarted: { hadTurn: true, ...WORKING },
    PreToolUse: ({ tool_name }) => (tool_name === QUESTION_TOOL ? WAITING : WORKING),
    PermissionRequest: ({ tool_name }, { tool_input }) => asking(toUse(tool_name, tool_input)),
    PermissionResult: ({ decision }) => (decision === 'cancelled' ? null : WORKING),
    PostToolUse: WORKING,
    Stop: SOME_TURN_ENDED,
    StopFailure: SOME_TURN_ENDED,
    Interrupt: SOME_TURN_ENDED,
    SessionEnd: ({ reason = 'other' }) => ({ endReason: reason }),
  },
})

/** The hook's command wraps each payload in this, except on Windows. */
const Envelope = z.object({ store: z.string(), payload: z.unknown() })

export function readEvent(input: unknown): AgentEvent | null {
  const envelope = Envelope.safeParse(input).data
  const event = hookEvents.read(envelope?.payload ?? input)
  return event && { ...event, session: { ...event.session, store: envelope?.store ?? null } }
}

/** A signal ends Kimi without a SessionEnd. So does a quit before the first prompt. */
export function judgeExit({ status, endReason }: AgentExit): 'quit' | 'died' | 'unknown' {
  if (status !== 0) return 'died'
  return endReason === 'exit' ? 'quit' : 'unknown'
}
