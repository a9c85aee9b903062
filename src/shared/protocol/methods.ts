// The Host interface: every call that a window or the CLI can make, and what it returns.
import * as z from 'zod'
import { LARGEST_SIZE } from '../terminal/size'
import type { GitChanges, TaskPlan, WorktreeLoss } from './git'
import {
  type AskResult,
  MAX_LISTED,
  MAX_PROMPT_BYTES,
  type OutsideAgent,
  type SessionList,
  type SessionSummary,
  type TranscriptPage,
} from './history'
import type { Pane, PaneId, PaneReadiness, SessionChange } from './pane'
import type { HostSetup, PortForward, SshCandidate } from './remote'
import { SIDES } from './split-tree'
import type { AgentInfo, HookState, HostInfo, HostState, RestoreReport, Workspace } from './state'
import { UPLOAD_PIECE_BYTES } from './uploads'

const id = z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, "_" or "-"')
const name = z.string().trim().min(1).max(200)
const word = z.string().regex(/^[^\0]*$/, 'must not contain a NUL character')
const folder = word.min(1).max(4096)
const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
/** A remote's name, or `local`, which is the default. */
const host = z.string().min(1).max(200)
const remote = z.object({ host })
const port = z.int().min(1).max(65_535)
const none = z.object({})
/** A pane's id, or its name where that is unique. */
const pane = z.object({ pane: z.string().min(1).max(200) })
const onHost = z.object({ host: host.optional() })
const session = onHost.extend({
  session: z.object({ agent: z.string(), store: folder, id: word.min(1).max(500) }),
})
const inFolder = onHost.extend({ cwd: folder })
const branch = word.min(1).max(200)
/** It goes to the agent as an argument. */
const firstPrompt = word.max(100_000)

export const terminalSize = z.object({
  cols: z.int().min(2).max(LARGEST_SIZE.cols),
  rows: z.int().min(1).max(LARGEST_SIZE.rows),
})

export const METHOD_PARAMS = {
  'host.info': none,
  /** Answers once every pane has stopped. Calling again can only bring the deadline forward. */
  'host.stop': z.object({ timeoutSeconds: z.number().min(0).max(86_400).optional() }),
  /** The heartbeat. */
  'host.ping': none,
  /** Puts `reprise` on PATH, or installs the service that restores at boot. False undoes it. */
  'host.setUp': z.object({
    host: host.optional(),
    command: z.boolean().optional(),
    service: z.boolean().optional(),
  }),
  'state.get': none,
  /** Like `state.get`, and numbered events follow. With `records`, each pane carries its `record`. */
  'state.subscribe': z.object({ records: z.boolean().optional() }),
  'notice.dismiss': z.object({ noticeId: z.string() }),

  /** Opens the folder as a workspace with one shell, or activates the workspace that has it. */
  'workspace.open': z.object({ host: host.optional(), cwd: folder, empty: z.boolean().optional() }),
  'workspace.activate': z.object({ workspaceId: id }),
  'workspace.rename': z.object({ workspaceId: id, name }),
  'workspace.close': z.object({ workspaceId: id }),
  'tab.activate': z.object({ tabId: id }),
  'tab.rename': z.object({ tabId: id, name: name.nullable() }),
  /** `index` is its place among that workspace's tabs; by default the last. */
  'tab.move': z.object({ tabId: id, workspaceId: id, index: z.int().min(0).optional() }),
  'tab.close': z.object({ tabId: id }),
  'split.resize': z.object({ splitId: id, ratio: z.number().min(0).max(1) }),

  /** A shell, an `agent` as settings describe it, or `argv`; in a new tab unless `split` is given. */
  'pane.create': z.object({
    id,
    /** By default that of the pane to split, or of the workspace. */
    host: host.optional(),
    name: name.optional(),
    cwd: folder.optional(),
    workspaceId: id.optional(),
    split: z.object({ pane: z.string(), direction: z.enum(['row', 'column']) }).optional(),
    agent: z.string().optional(),
    /** One of the agent's `launchers`. */
    launcher: z.string().optional(),
    argv: z.array(word).min(1).max(1024).optional(),
    /** The agent's first prompt. It is not stored, and no restore repeats it. */
    prompt: firstPrompt.optional(),
    size: terminalSize.optional(),
  }),
  /** Opens a copy of the pane's conversation in a new pane beside it. */
  'pane.fork': pane.extend({ id, direction: z.enum(['row', 'column']).optional() }),
  'pane.get': pane,
  /** Also activates the pane's tab and workspace. */
  'pane.focus': pane,
  'pane.zoom': pane.extend({ zoomed: z.boolean() }),
  /** To one side of `target`, or with no side into its place. */
  'pane.move': pane.extend({ target: z.string(), side: z.enum(SIDES).optional() }),
  'pane.toTab': pane.extend({ workspaceId: id }),
  /** The user has looked at it. */
  'pane.seen': pane,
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
  'agents.list': onHost,
  /** Between hosts: the client's `customAgents` setting. */
  'agents.define': z.object({ agents: z.unknown() }),
  'hooks.status': z.object({ host: host.optional(), agent: z.string() }),
  'hooks.install': z.object({ host: host.optional(), agent: z.string() }),
  'hooks.remove': z.object({ host: host.optional(), agent: z.string() }),

  /** The folders in `path`, which may start with `~`; by default the home folder. */
  'folder.list': z.object({ host: host.optional(), path: folder.optional() }),
  /**
   * Stores a file on the pane's host, a piece at a time, and gives its path there. Send pieces of
   * at most `UPLOAD_PIECE_BYTES` one after another, each once the last has been answered.
   */
  'file.upload': pane.extend({
    uploadId: id,
    name: word.min(1).max(255),
    size: z.int().min(0),
    offset: z.int().min(0),
    base64: z.base64().max(2 * UPLOAD_PIECE_BYTES),
  }),

  /** Which of these paths, as a pane printed them, are files on its host. */
  'file.locate': pane.extend({ paths: z.array(folder).max(50) }),
  /** Starts the user's editor, or gives the command for a pane if that is one for a terminal. */
  'file.open': pane.extend({
    path: folder,
    line: z.int().min(1).optional(),
    column: z.int().min(1).optional(),
    inPane: z.boolean().optional(),
  }),

  /** Null outside a repository. */
  'git.changes': inFolder,
  'git.diff': inFolder.extend({ path: folder, from: folder.nullable().optional() }),
  'git.planTask': inFolder,
  'git.addWorktree': inFolder.extend({ branch, reuse: z.boolean().optional() }),
  /** `approve` is the command as the user saw it. */
  'git.setUp': inFolder.extend({ worktree: folder, approve: z.string().optional() }),
  'git.loss': inFolder,
  'git.removeWorktree': inFolder.extend({ digest: z.string(), keepBranch: z.boolean().optional() }),
  /** A worktree, its set-up, a workspace and an agent. Answers once the agent has started. */
  'task.start': inFolder.extend({
    branch,
    paneId: id,
    agent: z.string(),
    launcher: z.string().optional(),
    prompt: firstPrompt.optional(),
    size: terminalSize.optional(),
    setUp: z.boolean().optional(),
    approve: z.string().optional(),
    /** Goes on in the worktree that an earlier try left. */
    reuse: z.boolean().optional(),
  }),
  /** `digest` is from `git.loss`. Its workspaces are closed too. */
  'task.remove': inFolder.extend({ digest: z.string(), keepBranch: z.boolean().optional() }),

  /** Changes one value in the settings file. With none, it goes back to its default. */
  'settings.set': z.object({
    path: z.array(z.string()).min(1).max(3),
    value: z.unknown().optional(),
  }),

  /** One host's sessions, or the matches of a search. Poll it: that is what keeps the index current. */
  'history.list': onHost.extend({
    query: z.string().max(1000).optional(),
    /** An id, the start of one, or a title. */
    named: z.string().min(1).max(500).optional(),
    agent: z.string().optional(),
    /** Only those in or below it. */
    folder: folder.optional(),
    limit: z.int().min(1).max(MAX_LISTED).optional(),
    /** Looks at the stores first, however recently that was done. */
    fresh: z.boolean().optional(),
    /** The answer is null while the list's `digest` is this. */
    unless: z.string().optional(),
  }),
  /** The page that starts at `from`, or ends at `before`; by default the last one. */
  'history.read': session.extend({
    from: z.int().min(0).optional(),
    before: z.int().min(0).optional(),
    /** For an export: nothing is clipped. */
    whole: z.boolean().optional(),
  }),
  /** Opens the session in a new pane with this id, or goes to the pane that has it. */
  'history.resume': session.extend({ paneId: id, cwd: folder.optional() }),
  'history.rename': session.extend({ title: name.regex(/^\P{Cc}*$/u, 'must be one line of text') }),
  'history.pin': session.extend({ pinned: z.boolean() }),
  'history.delete': session,
  /** `id` may also be the start of an id, or a title. */
  'history.undelete': onHost.extend({ id: z.string().min(1).max(500) }),
  /** Answers when the turn has ended. */
  'history.ask': session.extend({
    askId: id,
    prompt: word.min(1).max(MAX_PROMPT_BYTES),
    args: z.array(word).max(1024).optional(),
    /** In place of the recorded folder. */
    cwd: folder.optional(),
    /** The caller's variables. They are not stored, and never sent to a remote. */
    env: z.record(word, word).optional(),
  }),
  'history.cancel': onHost.extend({ askId: id }),
  /** Agents that are running in other terminals. */
  'adopt.list': onHost,
  /** Stops an idle one, if it still has this session, and resumes that in a new pane. */
  'adopt.move': onHost.extend({
    pid: z.int().min(2),
    sessionId: z.string().nullable(),
    paneId: id,
  }),

  /** The hosts that the user's ssh config names. */
  'remote.candidates': none,
  /** Stores the remote and starts connecting; `state.remotes` shows how that goes. */
  'remote.add': z.object({
    name: z.string().regex(/^\w[\w.@-]{0,63}$/, 'must be 1 to 64 letters, digits or "_.@-"'),
    /** An alias, `host`, `user@host` or `user@host:port`. */
    destination: word.min(1).max(300),
    sshArgs: z.array(word).max(100).optional(),
  }),
  /** Forgets the remote and its workspaces here. Its agents keep running there. */
  'remote.remove': remote,
  /** Drops the link, if any, and probes afresh at once. */
  'remote.reconnect': remote,
  /** Drops the link until `remote.reconnect`; with `stop`, after a planned stop of its host. */
  'remote.disconnect': remote.extend({
    stop: z.boolean().optional(),
    timeoutSeconds: z.number().min(0).optional(),
  }),
  /** A planned stop, then this build. Answers when the new host is connected. */
  'remote.update': remote.extend({ timeoutSeconds: z.number().min(0).max(86_400).optional() }),
  /** The machine has woken or its network has changed: test every link now. */
  'remote.wake': none,
  /** Null cancels, which also stops the retries. For a `confirm`, answer `yes` or null. */
  'remote.answer': z.object({ promptId: z.string(), answer: z.string().max(4096).nullable() }),
  'remote.forward': remote.extend({ port }),
  'remote.unforward': remote.extend({ port }),

  /** Between hosts: resumes a pane, from the given record unless the host has its own. */
  'records.resume': z.object({
    record: z.unknown(),
    /** Part of a restore: it waits its turn, and leaves a sleeping pane asleep. */
    automatic: z.boolean().optional(),
    cwd: folder.optional(),
    force: z.boolean().optional(),
  }),

  /**
   * A `screen` message follows, then the pane's output. With `viewerId`, the viewer's messages and
   * its `terminal.detach` carry that in place of the pane's id, so one connection can have several.
   */
  'terminal.attach': z.object({ paneId: id, viewerId: id.optional() }),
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
  panes: (PaneReadiness & { id: PaneId; host: string; title: string; agent: string | null })[]
}

export interface HookStatus {
  agent: string
  state: HookState
  stores: { store: string; installed: boolean; problem: string | null }[]
}

export interface FolderListing {
  path: string
  parent: string | null
  /** Names, sorted, hidden ones included. */
  folders: string[]
  /** There were more than are listed. */
  truncated: boolean
}

interface Results {
  'host.info': HostInfo
  'host.ping': { clock: number }
  'host.setUp': HostSetup
  'hooks.status': HookStatus
  'hooks.install': HookStatus
  'hooks.remove': HookStatus
  'folder.list': FolderListing
  'file.upload': { path: string }
  'remote.candidates': SshCandidate[]
  'remote.forward': PortForward
  'state.get': HostState
  'state.subscribe': { seq: number; state: HostState }
  'workspace.open': Workspace
  'pane.create': Pane
  'pane.fork': Pane
  'pane.get': Pane
  'pane.reopen': Pane
  'pane.retry': Pane
  'pane.sleep': Pane
  'pane.read': string
  'pane.history': SessionChange[]
  'restore.report': RestoreReport | null
  'restore.check': CheckResult
  'agents.list': AgentInfo[]
  'file.locate': boolean[]
  'file.open': string[] | null
  'git.changes': GitChanges | null
  'git.diff': string
  'git.planTask': TaskPlan
  'git.addWorktree': string
  'git.loss': WorktreeLoss
  'task.start': Pane
  'history.list': SessionList | null
  'history.read': TranscriptPage
  'history.resume': Pane
  'history.rename': { session: SessionSummary; warnings: string[] }
  'history.pin': SessionSummary
  'history.undelete': SessionSummary
  'history.ask': AskResult
  'adopt.list': OutsideAgent[]
  'adopt.move': Pane
}

export type Result<M extends Method> = M extends keyof Results ? Results[M] : undefined

export type Handlers<Names extends Method> = {
  [M in Names]: (
    params: Params<M>,
  ) => Result<M> extends undefined ? unknown : Result<M> | Promise<Result<M>>
}
