// A pane's queue of prompts, on the wire.
import * as z from 'zod'
import { id, listOf } from './fields'

/** In UTF-16 code units, as JavaScript counts a text's length. */
export const LONGEST_PROMPT = 100_000
export const PROMPTS_PER_QUEUE = 100

/** Why a queue waits until the user resumes it. */
export const PAUSE_REASONS = [
  // A finished turn lifts these three.
  'failed',
  'cut-off',
  'interrupted',
  'missing-turns',
  'other-conversation',
  'user',
] as const

const HOLD_REASONS = [
  /** The agent is starting or working, and the prompt follows by itself. */
  'busy',
  /** Every prompt has a time that is still to come. */
  'time',
  'paused',
  'question',
  'draft',
  'dialog',
  /** Nothing shows that the agent is at its input. `queue.sendAnyway` overrules this. */
  'unseen',
  'in-doubt',
  'asleep',
  'no-agent',
  /** The restore is blocked, or opened another session. */
  'unsettled',
  /** The agent does not report its turns, or cannot take a paste. */
  'unable',
  'unsaved',
] as const

export const queuedPromptSchema = z.object({
  id,
  text: z.string(),
  /** `in-doubt`: it was typed, and nothing shows whether the agent took it. */
  state: z.enum(['queued', 'sending', 'in-doubt']).catch('queued'),
  /** When it was queued, by its host's clock. */
  at: z.number(),
  /** It waits for this time, and later prompts pass it meanwhile. */
  notBefore: z.number().nullable(),
  /** Set when Reprise wrote the prompt for the user. */
  purpose: z.enum(['continue', 'resend']).optional().catch(undefined),
})

/** Why the next prompt is not being typed. */
export const holdSchema = z.object({
  reason: z.enum(HOLD_REASONS).catch('paused'),
  /** The cause and the way out. */
  message: z.string(),
  /** The prompt stays where it is until the user acts. */
  needsUser: z.boolean(),
})

export const queueSchema = z.object({
  /** In order. A long text is cut, and `pane.queue` gives the whole. */
  prompts: listOf(queuedPromptSchema.extend({ isCut: z.boolean() })),
  hold: holdSchema.nullable(),
  isPaused: z.boolean(),
})

export type QueuedPrompt = z.infer<typeof queuedPromptSchema>
export type Hold = z.infer<typeof holdSchema>
export type PauseReason = (typeof PAUSE_REASONS)[number]
