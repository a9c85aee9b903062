// The Host interface: every call that a window or the CLI can make, and what it returns.
import { z } from 'zod'
import type { Pane, PaneId, PaneReadiness, SessionChange } from './pane'
import type { AgentInfo, HostInfo, HostState, RestoreReport, Workspace } from './state'

const id = z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, "_" or "-"')
const name = z.string().trim().min(1).max(200)
const word = z.string().regex(/^[^\0]*$/, 'must not contain a NUL character')
const folder = word.min(1).max(4096)
const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
const none = z.object({})
/** A pane's id, or its name where that is unique. */
const pane = z.object({ pane: z.string().min(1).max(200) })

export const terminalSize = z.object({
  cols: z.int().min(2).max(1000),
  rows: z.int().min(1).max(500),
})

export const METHOD_PARAMS = {
  'host.info': none,
  /** Answers once every pane has stopped. Calling again can only bring the deadline forward. */
  'host.stop': z.object({ timeoutSeconds: z.number().min(0).max(86_400).optional() }),
  'state.get': none,
  /** Like `state.get`, and numbered events follow. */
  'state.subscribe': none,
  'notice.dismiss': z.object({ noticeId: z.string() }),

  /** Opens the folder as a workspace with one shell, or activates the workspace that has it. */
  'workspace.open': z.object({ cwd: folder, empty: z.boolean().optional() }),
  'workspace.activate': z.object({ workspaceId: id }),
  'workspace.rename': z.object({ workspaceId: id, name }),
  'workspace.close': z.object({ workspaceId: id }),
  'tab.activate': z.object({ tabId: id }),
  'tab.rename': z.object({ tabId: id, name: name.nullable() }),
  'tab.close': z.object({ tabId: id }),
  'split.resize': z.object({ splitId: id, ratio: z.number().min(0).max(1) }),

  /** A shell, an `agent` as settings describe it, or `argv`; in a new tab unless `split` is given. */
  'pane.create': z.object({
    id,
    name: name.optional(),
    cwd: folder.optional(),
    workspaceId: id.optional(),
    split: z.object({ pane: z.string(), direction: z.enum(['row', 'column']) }).optional(),
    agent: z.string().optional(),
    argv: z.array(word).min(1).max(1024).optional(),
    size: terminalSize.optional(),
  }),
  'pane.get': pane,
  /** Also activates the pane's tab and workspace. */
  'pane.focus': pane,
  'pane.zoom': pane.extend({ zoomed: z.boolean() }),
  'pane.rename': pane.extend({ name: name.nullable() }),
  'pane.close': pane,
  /** Brings back a closed pane, by default the last one. */
  'pane.reopen': z.object({ paneId: id.optional() }),
  'pane.send': pane.extend({ text: z.string(), enter: z.boolean().optional() }),
  'pane.read': pane.extend({ lines: z.int().min(1).optional() }),
  /** Every session that the pane has had, oldest first. */
  'pane.history': pane,
  'pane.retry': pane.extend({ cwd: folder.optional(), force: z.boolean().optional() }),
  'pane.sleep': pane,
  'pane.startFresh': pane,
  'pane.keepSession': pane,
  'pane.continue': pane,
  'pane.runAgain': pane,
  'pane.dismiss': pane,

  /** Resumes the panes that wait under `report.asking`: those named, or all. */
  'restore.run': z.object({ paneIds: z.array(id).optional() }),
  'restore.report': none,
  'restore.dismiss': none,
  /** Works out afresh what a reboot now would do. */
  'restore.check': none,

  /** Looks again for installed agents. */
  'agents.list': none,
  'hooks.install': z.object({ agent: z.string() }),
  'hooks.remove': z.object({ agent: z.string() }),

  /** A `screen` message follows, then the pane's output. */
  'terminal.attach': z.object({ paneId: id }),
  'terminal.detach': z.object({ paneId: id }),
  /** The colours to report to programs that ask. `ansi` holds the first 16. */
  'terminal.setColours': z.object({
    foreground: colour,
    background: colour,
    cursor: colour,
    ansi: z.array(colour).length(16),
  }),
}

export type Method = keyof typeof METHOD_PARAMS
export type Params<M extends Method> = z.infer<(typeof METHOD_PARAMS)[M]>

export interface CheckResult {
  ready: boolean
  panes: (PaneReadiness & { id: PaneId; title: string; agent: string | null })[]
}

interface Results {
  'host.info': HostInfo
  'state.get': HostState
  'state.subscribe': { seq: number; state: HostState }
  'workspace.open': Workspace
  'pane.create': Pane
  'pane.get': Pane
  'pane.reopen': Pane
  'pane.retry': Pane
  'pane.sleep': Pane
  'pane.read': string
  'pane.history': SessionChange[]
  'restore.report': RestoreReport | null
  'restore.check': CheckResult
  'agents.list': AgentInfo[]
}

export type Result<M extends Method> = M extends keyof Results ? Results[M] : undefined
