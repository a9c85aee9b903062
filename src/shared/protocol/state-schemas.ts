// The state that a host shows its clients.

import * as z from 'zod'
import { paletteSchema, strings, textOrNull } from './fields'
import { agentInfoSchema, hostInfoSchema } from './host-schemas'
import { layoutSchema } from './layout-schemas'
import { moveProgressSchema, standbySchema } from './move-schemas'
import { paneSchema } from './pane-schemas'
import { remoteInfoSchema, sshPromptSchema } from './remote-schemas'

/** The last restore. Its entries follow their panes until each has an outcome. */
export const reportSchema = z.object({
  cause: z.enum(['planned', 'crash', 'reboot']).catch('crash'),
  /** The host that went down. */
  host: z.string(),
  at: z.number(),
  /** Why agents wait for `restore.run`: the `restore` setting, or starts that died restoring. */
  asking: z.enum(['setting', 'crash-loop']).nullable(),
  dismissed: z.boolean(),
  /** Set when the host that went down had changes that it could not save. */
  lost: z.string().optional(),
  panes: z.array(
    paneSchema.pick({
      id: true,
      host: true,
      title: true,
      cwd: true,
      agent: true,
      sessionId: true,
      restore: true,
    }),
  ),
})

export const noticeSchema = z.object({
  id: z.string(),
  level: z.enum(['info', 'warning', 'error']).catch('warning'),
  message: z.string(),
  /** False while the cause lasts, as with a full disk. */
  dismissable: z.boolean(),
})

export const stopProgressSchema = z.object({
  /** When whatever still runs is forced, in epoch milliseconds. */
  deadline: z.number(),
  /** Panes whose agent is finishing its turn. */
  waitingFor: strings,
})

const appearance = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  fontSize: z.number(),
  /** Tried before the bundled font. */
  fontFamily: textOrNull,
  scrollback: z.number(),
  // A host of 0.1.0 leaves out the rest.
  darkScheme: textOrNull.optional(),
  lightScheme: textOrNull.optional(),
  schemes: z.record(z.string(), paletteSchema).optional(),
  cursorStyle: z.enum(['block', 'bar', 'underline']).optional().catch(undefined),
  cursorBlink: z.boolean().optional(),
})

/** The rest of the settings that a window shows or acts on. */
const preferences = z.object({
  restore: z.enum(['auto', 'ask']),
  shell: textOrNull,
  /** Commands are given as lines here. */
  editor: textOrNull,
  agentCommands: z.record(z.string(), z.string()),
  keepPermissionBypass: z.boolean(),
  sleepAfterMinutes: z.number().nullable(),
  notifications: z.boolean(),
  keepRunningAfterQuit: z.boolean(),
  startAtLogin: z.boolean(),
  menuBar: z.boolean(),
  // A host of 0.1.0 leaves out these four.
  optionAsMeta: z.boolean().default(false),
  continueAfterLimit: z.boolean().default(false),
  checkpoints: z.boolean().default(true),
  stayAwake: z.boolean().default(false),
  mcp: z.boolean().default(false),
  prefixKey: textOrNull,
  shortcuts: z.record(z.string(), textOrNull),
})

export const hostStateSchema = z.object({
  info: hostInfoSchema,
  layout: layoutSchema,
  panes: z.record(z.string(), paneSchema),
  /** Newest first. */
  closedPanes: z.array(
    paneSchema
      .pick({ id: true, title: true, agent: true, cwd: true })
      .extend({ closedAt: z.number(), name: z.string().optional() }),
  ),
  agents: z.array(agentInfoSchema),
  report: reportSchema.nullable(),
  notices: z.array(noticeSchema),
  stopping: stopProgressSchema.nullable(),
  appearance,
  preferences,
  remotes: z.array(remoteInfoSchema),
  // A 0.1.0 host leaves out the next two.
  moves: z.array(moveProgressSchema).optional(),
  standby: standbySchema.nullish(),
  /** Oldest first. */
  prompts: z.array(sshPromptSchema),
})
