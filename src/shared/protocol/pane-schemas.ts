// A pane on the wire. A value that only a newer host knows falls back, and the pane is kept.

import * as z from 'zod'
import { detailOrNull, id, listOf, strings, textOrNull } from './fields'
import { handedFromSchema } from './move-schemas'
import { queueSchema } from './queue-schemas'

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
  /** `pane.retry` with `restore.repository` as its `cwd` */
  'use-repository',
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
  /** `pane.openShell` */
  'open-shell',
  /** `remote.update` for the pane's host. */
  'update-host',
  /** `pane.dismiss`: clears an offer or a remark, never a record. */
  'dismiss',
])

/** Why a turn failed, in the agent's words. */
export const failureSchema = z.object({
  message: z.string(),
  /** Set when the turn hit a rate or usage limit. `resetsAt` is null unless the agent gave a time. */
  limit: z.object({ resetsAt: z.number().nullable() }).optional().catch(undefined),
})

/** What an agent asks the user, in mid-turn. */
export const questionSchema = z.object({
  /** Names this one asking. The same question, asked again, has another id. */
  id,
  /** One line, such as "Run rm -rf build". */
  summary: z.string(),
  /** The command that the agent wants to run. */
  command: detailOrNull,
  /** The file that the agent wants to change. */
  file: detailOrNull,
  /** The change, as lines that start with "+", "-" or a space. */
  change: detailOrNull,
  /** Whatever else a person needs to decide, as plain text. */
  detail: detailOrNull,
  /** Whether `pane.answer` can allow or deny it. Otherwise it is answered in the pane. */
  canAnswer: z.boolean().catch(false),
})

export const attentionSchema = z.object({
  /** `bell`: a program in a shell rang or sent a notice. `command`: a long command has ended. */
  kind: z.enum(['finished', 'failed', 'waiting', 'bell', 'command']),
  at: z.number(),
  /** One line of detail, such as the notice's text or the command. */
  message: z.string().optional().catch(undefined),
  /** The exit status of a `command`, where its shell tells it. */
  exitStatus: z.number().optional().catch(undefined),
})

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
  failure: failureSchema.optional().catch(undefined),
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
  /** Set when the pane's folder was in a task's worktree that has gone: the repository's own folder. */
  repository: z.string().optional().catch(undefined),
  /** Set while it is `launched` and its agent names a session only once it is given a prompt. */
  confirmsOnPrompt: z.boolean().optional().catch(undefined),
  /** Set while a pane that is asleep, blocked or mismatched is being worked on, as by Retry. */
  isUnderWay: z.boolean().optional().catch(undefined),
})

/** What becomes of viewers' keys while the pane's agent cannot take them. */
const keysSchema = z.object({
  /**
   * `wakes`: they are held, and wake the agent. `held`: it is on its way. `refused`: they are dropped.
   * `shell`: they go to the pane's shell. `passed`: they go to what runs, but `text` has not.
   */
  route: z.enum(['wakes', 'held', 'refused', 'shell', 'passed']).catch('held'),
  /** The same in words, with the way on. */
  message: z.string(),
  /** What is held. Of a long text only the end, and `pane.heldText` gives the whole. */
  text: z.string(),
  isCut: z.boolean(),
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
  /** Set from when the pane has something to tell, until the user has looked. It outlasts a restart. */
  attention: attentionSchema.nullable().catch(null),
  // A 0.1.0 host leaves out the next three.
  /** Set while the status is `waiting`. */
  question: questionSchema.nullish().catch(null),
  /** Null when no prompt is waiting. */
  queue: queueSchema.nullish().catch(null),
  /** The latest turn of the pane's conversation whose outcome is known. */
  lastTurn: turnSchema
    .omit({ prompt: true })
    // Set when the agent that is running was started after that turn.
    .extend({ isOfEarlierRun: z.boolean().optional().catch(undefined) })
    .nullish()
    .catch(null),
  /** The number of the latest turn whose outcome is known, in any session. A 0.1.0 host leaves it out. */
  turnsEnded: z.number().optional().catch(undefined),
  /** Set from a turn's end until its outcome is known, where the agent does not report that. */
  awaitsOutcome: z.boolean().optional().catch(undefined),
  restore: restoreSchema,
  readiness: readinessSchema,
  /** The flag that makes the agent skip its permission prompts, if it runs with one. */
  permissionBypass: detailOrNull,
  /** Set while an agent runs here without hooks: why, and the fix. */
  unprotected: detailOrNull,
  /** A program that was running when the pane was lost. */
  runAgain: strings.nullable().catch(null),
  /** Null while keys simply go to what runs in the pane. A 0.1.0 host leaves it out. */
  keys: keysSchema.nullish().catch(null),
  /**
   * How the command that the pane was opened with, or ran again, has ended: 128 and the number of
   * the signal, if one ended it. Null while it runs. A 0.1.0 host leaves it out.
   */
  exitStatus: z.number().nullish().catch(null),
  /** Of an idle shell: the last program that was seen to run in it. */
  lastProgram: z.string().optional().catch(undefined),
  /** Set while the pane has the conversation that a handover began. */
  handedFrom: handedFromSchema.optional().catch(undefined),
})

/** A pane in short. */
export const listedPaneSchema = paneSchema.pick({
  ...{ id: true, host: true, offline: true, name: true, title: true, cwd: true },
  ...{ agent: true, sessionId: true, status: true, lastTurn: true },
})

/** What a session has used. `input` leaves out what was read from, or written to, a cache. */
export const tokensSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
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
