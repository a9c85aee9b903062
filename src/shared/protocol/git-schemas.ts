// Repositories on the wire. A 0.1.0 host leaves out the fields that are optional.

import * as z from 'zod'
import {
  commitId,
  detailOrNull,
  id,
  listOf,
  onHost,
  path,
  strings,
  textOrNull,
  word,
} from './fields'
import { COMMENT_LINES } from './git-limits'
import { turnSchema } from './pane-schemas'

export const inFolder = onHost.extend({ cwd: path })
export const branchName = word.min(1).max(200)

/** What is compared. By default it is the working tree, with its base. */
export const rangeSchema = z.union([
  z.literal('uncommitted'),
  z.object({ from: commitId, to: commitId }),
])
export const inRange = inFolder.extend({ range: rangeSchema.optional() })
/** `from` is the earlier path of a file that was renamed. */
export const ofFile = inRange.extend({ path, from: path.nullable().optional() })

const lineCounts = z.object({ added: z.number(), removed: z.number() })
export const sideSchema = z.enum(['old', 'new'])

const changedFile = z.object({
  /** From the repository's root. */
  path: z.string(),
  /** Set for a rename. */
  from: textOrNull,
  kind: z.enum(['added', 'modified', 'deleted', 'renamed']).catch('modified'),
  /** Set when a modified path is now of another type, such as a symlink in place of a file. */
  became: z.enum(['file', 'symlink', 'submodule']).optional().catch(undefined),
  /** Null for a binary or very large file. */
  lines: lineCounts.nullable(),
  /** Changes whenever either side of the file's diff does. */
  stamp: z.string().optional(),
  /** A merge or rebase has stopped at this file. */
  isConflicted: z.boolean().optional(),
})

export const changesSchema = z.object({
  root: z.string(),
  /** The repository's own folder, which is the same for all of its worktrees. */
  repository: z.string().optional(),
  /** Null when no branch is checked out. */
  branch: textOrNull,
  /** The branch that the changes are measured against, or `HEAD`. */
  base: z.string(),
  /** A linked worktree, which can be removed. */
  isWorktree: z.boolean(),
  /** Committed or not, and untracked ones too. */
  files: listOf(changedFile),
  /** More have changed than are listed. */
  truncated: z.boolean(),
  /** A merge, rebase or the like that has been begun here and not ended. */
  underWay: textOrNull.optional(),
})

/** A checkout, and how its branch stands to its base. */
export const worktreeSchema = z.object({
  cwd: z.string(),
  branch: textOrNull,
  /** The repository's own folder. */
  isMain: z.boolean(),
  /** Null for the repository's main branch, and with no branch. */
  base: textOrNull,
  /** The local branch that a merge goes into. Null when the base is a tag or a commit. */
  target: textOrNull,
  ahead: z.number(),
  behind: z.number(),
  /** All of its commits are in the base, also if they were squashed. */
  merged: z.boolean(),
  /** The files at which a merge would stop. Null with a git that cannot foresee that. */
  conflicts: strings.nullable(),
})

/** All that it takes to put a discarded change back. */
export const discardedSchema = z.object({
  files: z.array(
    z.object({
      path,
      /** Null where there was no file. */
      was: z.object({ blob: commitId, mode: z.int(), isLink: z.boolean() }).nullable(),
      /** The file as the discard left it. */
      stamp: z.string(),
    }),
  ),
  /** The files' entries in git's index. */
  staged: z.string(),
})

const quotedLines = z.array(z.string().max(2000))

export const commentSchema = z.object({
  id,
  path,
  /** `old` is for lines that were removed. */
  side: sideSchema,
  /** Where the quoted lines began when the comment was written. */
  line: z.int().min(1),
  quote: quotedLines.min(1).max(COMMENT_LINES),
  /** The lines next to the quoted ones, which tell them from others that read the same. */
  above: quotedLines.max(3),
  below: quotedLines.max(3),
  /** Empty until it is first saved. */
  text: word.max(10_000),
})

/** A file that a checkpoint does not have as it was. */
export const skippedFile = z.object({
  path: z.string(),
  why: z.enum(['too-large', 'unreadable', 'own-repository']).catch('unreadable'),
})

export const timelineTurn = turnSchema.extend({
  /** `from` is the working tree before the turn, and `to` after it. */
  checkpoint: lineCounts
    .extend({ from: commitId, to: commitId, files: z.number(), skipped: listOf(skippedFile) })
    .nullable(),
  /** Why it has no checkpoint. */
  problem: textOrNull,
  /** What else may count as its change, when no checkpoint was taken as it began. */
  caveat: detailOrNull,
})

/** The panes that a repository's `.reprise.json` describes. One with a `split` goes beside the one before it. */
export const layoutPlanSchema = z.object({
  panes: z.array(
    z.object({
      agent: z.string().optional(),
      argv: z.array(z.string()).optional(),
      /** `argv` as a person reads it. */
      line: z.string().optional(),
      /** Why it would not start. */
      problem: z.string().optional(),
      cwd: z.string(),
      split: z.enum(['row', 'column']).optional(),
    }),
  ),
  digest: z.string(),
  approved: z.boolean(),
})
