// Moves, standby and handovers on the wire. Much of this comes from another machine, and so is bounded.

import * as z from 'zod'
import { commitId, id, path, strings, textOrNull, word } from './fields'

export const digest = z.string().regex(/^[0-9a-f]{64}$/)
export const commitIds = z.array(commitId).max(10_000)
export const launchArgs = z.array(word.max(100_000)).max(1024)

/** What tells a repository's clones on other machines. */
export const repositorySchema = z.object({
  /** The repository's own folder, and the checkout that the pane is in. */
  folder: path,
  root: path,
  firstCommits: z.array(commitId).max(20),
  /** Without any password or token. */
  remotes: z.array(z.object({ name: z.string().max(200), url: z.string().max(2000) })).max(20),
  isShallow: z.boolean(),
})

/** A pane, as the machine that it may go to needs to know it. */
export const summarySchema = z.object({
  paneId: id,
  agent: z.string().max(200),
  title: z.string().max(1000),
  /** The launch's words after the program, with secrets masked. */
  args: launchArgs,
  /** The model provider that the session names. */
  provider: z.string().max(200).nullable(),
  cwd: path,
  home: path,
  repository: repositorySchema.nullable(),
})

export const findings = z.object({
  /** Each stops the move, and says how to mend that. */
  refusals: strings,
  /** What would be missing there. */
  warnings: strings,
})

export const movePlanSchema = findings.extend({
  /** The clone there, or for a folder that is no repository, the folder. Null if a refusal came first. */
  folder: textOrNull,
  isNew: z.boolean(),
  /** The pane gets a worktree of that clone. */
  inWorktree: z.boolean().optional(),
  /** What would be started there, before its resume arguments. */
  command: textOrNull,
  /** The command has flags from a remote. They are used only if it is given back as `approve`. */
  needsApproval: z.boolean(),
  /** What would lift a refusal. */
  fix: z.enum(['update-host', 'install-hooks']).nullable().catch(null),
})

export const moveProgressSchema = z.object({
  pane: id,
  to: z.string(),
  label: z.string(),
  /** Null while it is not known how far along it is. */
  fraction: z.number().nullable(),
  canCancel: z.boolean(),
})

/** A conversation that a standby keeps for another machine. */
export const standbyCopySchema = z.object({
  /** The pane's id. */
  id,
  agent: z.string(),
  title: z.string(),
  /** When it was packed, in epoch milliseconds by its own machine's clock. */
  at: z.number(),
  machine: z.string(),
  cwd: z.string(),
  /** The number of its last turn. */
  turns: z.number(),
  args: strings,
})

export const standbySchema = z.object({
  host: z.string(),
  /** The folders whose panes are kept there. Null for all. */
  only: strings.nullable(),
  /** How many panes are covered, and how many of those have something that the standby lacks. */
  panes: z.number(),
  behind: z.number(),
  /** When the standby last took something in. */
  copiedAt: z.number().nullable(),
  /** Of a long transfer that is under way. */
  fraction: z.number().nullable(),
  problems: strings,
})

/** The conversation whose work a new one has taken up. */
export const handedFromSchema = z.object({
  host: z.string(),
  agent: z.string(),
  id: z.string(),
  title: z.string(),
})
