// The methods that review a checkout's changes, finish a task, and go back to a turn.
import * as z from 'zod'
import { focus, id, listOf, nothing, ofPane, path, strings, textOrNull, word } from './fields'
import {
  branchName,
  commentSchema,
  discardedSchema,
  inFolder,
  inRange,
  ofFile,
  sideSchema,
  timelineTurn,
} from './git-schemas'
import type { MethodRows } from './method-row'
import { paneSchema } from './pane-schemas'

const reading = { on: 'named-machine', role: 'watch', needs: 'review.v1' } as const
const noting = { ...reading, role: 'reply' } as const
const changing = { ...reading, role: 'everything' } as const
const message = word
  .trim()
  .min(1, 'must not be blank')
  .max(50_000, 'must be at most 50,000 characters')
/** With conflicts, nothing was merged. */
const merging = z.object({ branch: z.string(), conflicts: strings, isChanged: z.boolean() })

export const REVIEW_METHODS = {
  'git.content': {
    about: 'Gives one side of a changed file, in base64. Null where that side has no file.',
    ...reading,
    params: ofFile.extend({ side: sideSchema }),
    result: textOrNull,
  },
  'git.search': {
    about: 'Finds a text in the lines that were added or removed, whatever its case.',
    ...reading,
    params: inRange.extend({ text: z.string().min(1).max(500) }),
    result: z.object({
      matches: listOf(z.object({ path: z.string(), side: sideSchema, line: z.number() })),
      truncated: z.boolean(),
    }),
  },

  'review.notes': {
    about: "Gives a checkout's unsent comments, and the stamps of the files marked as viewed.",
    ...reading,
    params: inRange,
    result: z.object({
      comments: listOf(
        commentSchema.extend({
          /** Where its lines begin in the given range. Null if they are not there. */
          at: z.number().nullable(),
          /** Its lines are no longer in the working tree's file. */
          isOutdated: z.boolean(),
        }),
      ),
      viewed: strings,
    }),
  },
  'review.comment': {
    about: 'Stores a comment, in place of any with the same id.',
    ...noting,
    params: inFolder.extend({ comment: commentSchema }),
    result: nothing,
  },
  'review.dropComment': {
    about: 'Deletes an unsent comment.',
    ...noting,
    params: inFolder.extend({ commentId: id }),
    result: nothing,
  },
  'review.markViewed': {
    about: 'Marks a changed file as viewed, by its stamp, or takes the mark away.',
    ...noting,
    params: inFolder.extend({ stamp: z.string().max(100), isViewed: z.boolean() }),
    result: nothing,
  },
  'review.send': {
    about: "Queues a checkout's comments as one prompt for a pane's agent, and gives their number.",
    ...noting,
    on: 'pane-machine',
    params: ofPane.extend({ cwd: path }),
    result: z.object({ count: z.number() }),
  },

  'git.commit': {
    about: 'Commits all changes, new files included, and gives the commit.',
    ...changing,
    params: inFolder.extend({ message }),
    result: z.string(),
  },
  'git.discard': {
    about: "Takes a file's change out of the working tree, or one hunk of it, counted from 0.",
    ...changing,
    params: ofFile.extend({ stamp: z.string(), hunk: z.int().min(0).optional() }),
    result: discardedSchema,
  },
  'git.undoDiscard': {
    about: 'Puts back what was discarded, unless the file has changed since.',
    ...changing,
    params: inFolder.extend({ discarded: discardedSchema }),
    result: nothing,
  },
  'git.update': {
    about:
      'Merges the base, or `from`, into a branch. A conflict is undone, unless `keepsConflicts`.',
    ...changing,
    params: inFolder.extend({
      from: branchName.optional(),
      keepsConflicts: z.boolean().optional(),
    }),
    result: merging,
  },
  'git.abortMerge': {
    about: 'Gives up a merge that has stopped at a conflict.',
    ...changing,
    params: inFolder,
    result: nothing,
  },
  'git.merge': {
    about: 'Merges a branch into its base, or `into`. A conflict or a failing hook is undone.',
    ...changing,
    params: inFolder.extend({
      into: branchName.optional(),
      squash: z.boolean().optional(),
      message: message.optional(),
    }),
    result: merging,
  },
  'git.planFinish': {
    about: 'Says what a commit, a merge or a push of a checkout would start from.',
    ...changing,
    params: inFolder,
    result: z.object({
      /** How many files have changes that are not committed. */
      uncommitted: z.number(),
      /** The subjects of the commits that the base lacks, oldest first. */
      subjects: strings,
      /** Where a push would go. */
      remote: textOrNull,
      hasGh: z.boolean(),
    }),
  },
  'git.push': {
    about: "Pushes a checkout's branch, never by force, and gives the remote's name.",
    ...changing,
    params: inFolder,
    result: z.string(),
  },
  'git.pullRequest': {
    about:
      'Pushes a branch, opens a pull request with gh unless it has one, and gives its address.',
    ...changing,
    params: inFolder.extend({
      title: message.optional(),
      body: word.max(50_000).optional(),
      isDraft: z.boolean().optional(),
    }),
    result: z.string(),
  },

  'pane.timeline': {
    about: "Lists a pane's turns, oldest first, each with its checkpoint once that is on the disk.",
    on: 'pane-machine',
    role: 'watch',
    needs: 'checkpoints.v1',
    params: ofPane,
    result: listOf(timelineTurn),
  },
  'pane.rewind': {
    about: 'Opens a pane in a new worktree, with the files and conversation as a turn ended.',
    on: 'pane-machine',
    role: 'everything',
    needs: 'checkpoints.v1',
    opens: 'id',
    params: ofPane.extend({ turn: z.int().min(1), id, focus }),
    result: paneSchema.extend({
      rewound: z.object({
        branch: z.string(),
        hasConversation: z.boolean(),
        /** What did not come back, and why. */
        warnings: strings,
      }),
    }),
  },
} satisfies MethodRows
