// What is stored. A change to these shapes needs a step in migrations.ts.

import * as z from 'zod'
import { tabSchema, workspaceSchema } from '../../../shared/protocol/layout-schemas'
import { handedFromSchema } from '../../../shared/protocol/move-schemas'
import { attentionSchema } from '../../../shared/protocol/pane-schemas'
import { PAUSE_REASONS } from '../../../shared/protocol/queue-schemas'

const words = z.array(z.string())
const processIdentity = z.object({ pid: z.number(), started: z.string() })

const secretVariable = z.object({ name: z.string(), fingerprint: z.string().nullable() })

const launch = z.object({
  id: z.string(),
  agent: z.string(),
  /** The host started it, or the user typed it into the pane's shell. */
  origin: z.enum(['host', 'shell']),
  kind: z.enum(['conversation', 'service']),
  /** The user's words, without hook flags and with secrets masked. */
  argv: words,
  cwd: z.string(),
  /** The difference from a login's environment; null removes a variable. */
  env: z.record(z.string(), z.string().nullable()),
  secrets: z.array(secretVariable),
  /** A masked argument held the agent's own credential. */
  credentialInArguments: z.boolean(),
  /** The agent's command in settings, masked, when the launch came from there. */
  fromSettings: words.nullable(),
  /** The launcher that `fromSettings` came from. */
  launcher: z.string().optional(),
  container: z.object({ prefix: words, home: z.string(), homeInside: z.string() }).optional(),
  /** The program that the user ran, when that in turn ran `argv`. */
  wrapper: words.nullable(),
  /** Why hooks could not report its session, with the fix. */
  unhooked: z.string().nullable(),
})

export const sessionSchema = z.object({
  id: z.string(),
  store: z.string().nullable(),
  hadTurn: z.boolean(),
  title: z.string().nullable(),
  /** Whether the agent last reported that it skips permission prompts. */
  bypassesPermissions: z.boolean().nullable(),
})

/** The pane's latest agent process. Stored, so that its late hooks and survivors are known. */
const run = z.object({
  launch,
  tokenHash: z.string(),
  process: processIdentity.nullable(),
  /** The process that calls the hooks, and how far below `process` it is. */
  reporter: processIdentity.extend({ depth: z.number() }).nullable(),
  /** The session that a resume asked for, until the agent shows that it has it. */
  expected: z.string().nullable(),
  /** The session on screen, which is not the record's after a mismatch. */
  session: sessionSchema.nullable(),
  /** It runs in this multiplexer, and so outlives the pane and the host. */
  behind: z.literal('tmux').optional(),
})

export const placeSchema = z.object({
  workspace: workspaceSchema.omit({ tabs: true, activeTabId: true }),
  tab: tabSchema,
  tabIndex: z.number(),
})

export const paneRecordSchema = z.object({
  id: z.string(),
  name: z.string().nullable(),
  /** The shell's folder. A launch has its own. */
  cwd: z.string(),
  size: z.object({ cols: z.number(), rows: z.number() }),
  /** A shell chosen for this pane alone. */
  shell: z.string().nullable(),
  launch: launch.nullable(),
  session: sessionSchema.nullable(),
  run: run.nullable(),
  /** The process that the host started. */
  process: processIdentity.nullable(),
  /** Put to sleep by the user; a restore leaves it so. */
  asleep: z.boolean(),
  midTurn: z.boolean(),
  /** The agent was lost in mid-turn and has had no turn since. */
  cutOff: z.boolean(),
  /** Why this record may be stale. It is said for as long as the pane has that session and no new turn. */
  doubt: z.object({ message: z.string(), sessionId: z.string().nullable() }).optional(),
  attention: attentionSchema.optional().catch(undefined),
  /** The summary of the open question, with secrets masked. It stays if the agent is cut off. */
  asked: z.string().optional().catch(undefined),
  /** Set only while the pane's queue has prompts. */
  queuePause: z.enum(PAUSE_REASONS).optional().catch('user'),
  /** Another program in the foreground, to offer again. */
  program: z.object({ argv: words, cwd: z.string(), path: z.string().nullable() }).nullable(),
  /** How the program that the host started has ended. It stays until another, or an agent, starts. */
  exitStatus: z.number().optional().catch(undefined),
  /** The name of the last such program, by which an idle shell is told from others. */
  lastProgram: z.string().optional().catch(undefined),
  /** An agent that runs here without hooks. */
  untracked: z
    .object({
      name: z.string(),
      reason: z.enum(['unknown-wrapper', 'not-resumable']),
      fix: z.string(),
    })
    .nullable(),
  /** It is in a move, and another machine owns it or may: it is hidden, and never resumes by itself. */
  transit: z
    .object({ move: z.string(), side: z.enum(['arriving', 'left']), peer: z.string() })
    .optional(),
  /** The host that has its session now. Only Resume anyway opens the session here. */
  movedTo: z.string().optional(),
  /** The conversation whose work the pane's first one took up. */
  handedFrom: handedFromSchema.optional(),
  /** `provisional`: its shell exited, and the host has not yet outlived that by five seconds. */
  closed: z
    .object({ at: z.number(), provisional: z.boolean(), place: placeSchema.nullable() })
    .nullable(),
})

export const sessionNoteSchema = z.object({
  agent: z.string(),
  store: z.string(),
  id: z.string(),
  /** `over` lists the agent's own titles that this one replaces, where the agent did not take it. */
  renamed: z.object({ to: z.string(), over: words }).nullable(),
  pinned: z.boolean(),
  deletedAt: z.number().nullable(),
  /** The host that the conversation has gone to. */
  movedTo: z.string().optional(),
  handedFrom: handedFromSchema.optional(),
  /** How it last ran in a pane. */
  ran: z.object({ launch, bypassesPermissions: z.boolean().nullable() }).nullable(),
})

export const hostMarkSchema = z.object({
  /** `stopping` is the planned-stop marker. */
  phase: z.enum(['running', 'stopping']),
  bootId: z.string(),
  /** Starts in a row that have not got through their restore. */
  unfinishedRestores: z.number(),
})

export type Launch = z.infer<typeof launch>
export type Session = z.infer<typeof sessionSchema>
export type Run = z.infer<typeof run>
export type Place = z.infer<typeof placeSchema>
export type PaneRecord = z.infer<typeof paneRecordSchema>
export type SessionNote = z.infer<typeof sessionNoteSchema>
export type HostMark = z.infer<typeof hostMarkSchema>

export function newPaneRecord(
  fields: Pick<PaneRecord, 'id' | 'cwd'> & Partial<PaneRecord>,
): PaneRecord {
  return {
    name: null,
    size: { cols: 120, rows: 36 },
    shell: null,
    launch: null,
    session: null,
    run: null,
    process: null,
    asleep: false,
    midTurn: false,
    cutOff: false,
    program: null,
    untracked: null,
    closed: null,
    ...fields,
  }
}
