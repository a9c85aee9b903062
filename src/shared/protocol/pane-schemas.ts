// A pane on the wire. A value that only a newer host knows falls back, and the pane is kept.
import * as z from 'zod'
import { detailOrNull, id, listOf, strings, textOrNull } from './fields'

export const PANE_STATUSES = ['working', 'waiting', 'idle', 'shell', 'asleep'] as const

export const RESTORE_STATES = [
  'live',
  'pending',
  'launched',
  'confirmed',
  'partial',
  'mismatch',
  'fresh',
  'blocked',
] as const

export const TURN_OUTCOMES = ['finished', 'failed', 'interrupted'] as const

export const blockedReasonSchema = z.enum([
  'session-missing',
  'cwd-missing',
  'agent-missing',
  'unknown-wrapper',
  'not-resumable',
  'secret-missing',
  'settings-invalid',
  'path-missing',
  'in-use',
  'exited',
  'host-unreachable',
  'host-too-old',
])

/** What a pane offers its user now, most useful first. The host decides; a window draws them. */
export const paneActionSchema = z.enum([
  /** `pane.retry`, worded as Resume: the record sleeps and nothing is wrong with it. */
  'resume',
  /** `pane.retry` */
  'retry',
  /** `pane.retry` with `force` */
  'resume-anyway',
  /** `pane.retry` with `cwd` */
  'choose-folder',
  /** Copies `restore.command`. */
  'copy-command',
  /** `pane.startFresh` */
  'start-fresh',
  /** `pane.keepSession`: after a mismatch, the conversation on screen becomes the record. */
  'keep-session',
  /** `pane.continue`: asks an agent that was cut off mid-turn to go on. */
  'continue',
  /** `pane.resend`: sends the prompt of the first missing turn again. */
  'resend',
  /** `pane.runAgain`: starts `Pane.runAgain`. */
  'run-again',
  /** `remote.update` for the pane's host. */
  'update-host',
  /** `pane.dismiss`: clears an offer or a remark, never a record. */
  'dismiss',
])

/** A turn that has ended. */
export const turnSchema = z.object({
  /** Counts the pane's turns from 1, across all of its sessions. */
  turn: z.number(),
  /** With secrets masked. Null when the agent began the turn itself, or does not report prompts. */
  prompt: textOrNull,
  outcome: z.enum(TURN_OUTCOMES).catch('finished'),
  /** When it ended, by its host's clock. */
  at: z.number(),
  sessionId: z.string(),
  /** A resume lacked it, and it has been neither sent again nor dismissed. */
  missing: z.boolean().optional().catch(undefined),
})

const restoreSchema = z.object({
  state: z.enum(RESTORE_STATES).catch('pending'),
  reason: blockedReasonSchema.nullable().catch(null),
  /** What happened and the way out, in a sentence or two. Null when there is nothing to say. */
  message: detailOrNull,
  warnings: strings.catch([]),
  /** The agent was in the middle of a turn when it was lost. */
  cutOff: z.boolean().catch(false),
  /** Turns that the resumed conversation lacks, oldest first. Long prompts are cut. A 0.1.0 host sends none. */
  missing: listOf(turnSchema.extend({ canResend: z.boolean().catch(false) }))
    .optional()
    .catch([]),
  /** The resume command as a user would type it. For copying; it is never run. */
  command: detailOrNull,
  actions: listOf(paneActionSchema).catch([]),
  /** Set while it is `launched` and its agent names a session only once it is given a prompt. */
  confirmsOnPrompt: z.boolean().optional().catch(undefined),
})

/** What a reboot now would do to a pane. */
export const readinessSchema = z.object({
  ready: z.boolean(),
  reason: z
    .enum([...blockedReasonSchema.options, 'unprotected', 'unsaved', 'partial'])
    .nullable()
    .catch(null),
  /** The cause and its fix. */
  message: detailOrNull,
  warnings: strings.catch([]),
  /** The command that would be started, without hook flags. Null for a shell. */
  argv: strings.nullable().catch(null),
})

export const paneSchema = z.object({
  id,
  host: z.string(),
  /** Its host is out of reach: the rest is as last seen, and keys go nowhere. */
  offline: z.boolean().catch(false),
  name: detailOrNull,
  title: z.string(),
  /** The folder that a restore would use. */
  cwd: z.string(),
  /** The process that the host started. */
  pid: z.number().nullable(),
  agent: textOrNull,
  sessionId: textOrNull,
  status: z.enum(PANE_STATUSES).catch('idle'),
  /** When it got this status, by its host's clock. */
  since: z.number().catch(0),
  /** Set from when its agent ends a turn or asks something, until the user has looked. */
  attention: z
    .object({ kind: z.enum(['finished', 'failed', 'waiting']), at: z.number() })
    .nullable()
    .catch(null),
  restore: restoreSchema,
  readiness: readinessSchema,
  /** The flag that makes the agent skip its permission prompts, if it runs with one. */
  permissionBypass: detailOrNull,
  /** Set while an agent runs here without hooks: why, and the fix. */
  unprotected: detailOrNull,
  /** A program that was running when the pane was lost. */
  runAgain: strings.nullable().catch(null),
})

/** A session becoming a pane's own, and why: `startup`, `clear`, `fork`, `successor`… */
export const sessionChangeSchema = z.object({
  paneId: id,
  agent: z.string(),
  sessionId: z.string(),
  store: textOrNull,
  reason: z.string(),
  at: z.number(),
})
