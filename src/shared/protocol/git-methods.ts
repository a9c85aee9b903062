// The methods about repositories, and about tasks: a worktree, a workspace and an agent.
import * as z from 'zod'
import type { Capability } from './capabilities'
import {
  firstPrompt,
  focus,
  id,
  listOf,
  nothing,
  path,
  strings,
  terminalSize,
  textOrNull,
} from './fields'
import {
  branchName as branch,
  changesSchema,
  inFolder,
  inRange,
  layoutPlanSchema,
  ofFile,
  worktreeSchema,
} from './git-schemas'
import { A_HOST, type MethodRows } from './method-row'
import { paneSchema } from './pane-schemas'

/** The repository's set-up command, as the user saw it. */
const approve = z.string().optional()
/** Goes on in the worktree that an earlier try left. */
const reuse = z.boolean().optional()
/** `digest` is from `git.loss`. */
const removal = inFolder.extend({ digest: z.string(), keepBranch: z.boolean().optional() })

const startingPoint = {
  /** A branch, tag or commit. By default the repository's base. */
  base: branch.optional(),
  /** The branch is there already, here or on a remote, and the task goes on with it. */
  isExisting: z.boolean().optional(),
}

/** A 0.1.0 host would drop these params without a word. */
function byParams(params: { range?: unknown; base?: string; isExisting?: boolean }): Capability {
  return params.range || params.base || params.isExisting ? 'review.v1' : 'git.v1'
}

export const GIT_METHODS = {
  'git.changes': {
    about: "Lists the changed files of a folder's repository. Null outside a repository.",
    on: 'named-machine',
    role: 'watch',
    needs: byParams,
    params: inRange,
    result: changesSchema.nullable(),
  },
  'git.diff': {
    about: "Gives one changed file's patch.",
    on: 'named-machine',
    role: 'watch',
    needs: byParams,
    params: ofFile,
    result: z.string(),
  },
  'git.worktrees': {
    about: "Lists a repository's checkouts, with how each stands to its base. Empty outside one.",
    on: 'named-machine',
    role: 'watch',
    needs: 'review.v1',
    params: inFolder,
    result: listOf(worktreeSchema),
  },
  'git.planTask': {
    about: 'Says what a task in this repository would start from, and what it would run first.',
    on: 'named-machine',
    role: 'everything',
    needs: 'git.v1',
    params: inFolder,
    result: z.object({
      /** The branch, or else the commit. */
      base: z.string(),
      /** Local branches and then those of remotes, the latest first. */
      branches: z.object({ local: strings, remote: strings }).optional(),
      /** From the repository's `.reprise.json`. */
      setUp: z.object({ command: z.string(), approved: z.boolean() }).nullable(),
    }),
  },
  'git.addWorktree': {
    about: 'Makes a worktree for a branch, and gives its folder.',
    on: 'named-machine',
    role: 'everything',
    needs: byParams,
    params: inFolder.extend({ branch, reuse, ...startingPoint }),
    result: z.string(),
  },
  'git.layout': {
    about:
      'Gives the panes that a repository describes. `approve` is the digest of what the user has approved.',
    on: 'named-machine',
    role: 'everything',
    needs: 'layouts.v1',
    params: inFolder.extend({ approve }),
    result: layoutPlanSchema,
  },
  'git.setUp': {
    about: "Runs the repository's set-up command in a worktree.",
    on: 'named-machine',
    role: 'everything',
    needs: 'git.v1',
    params: inFolder.extend({ worktree: path, approve }),
    result: nothing,
  },
  'git.loss': {
    about: 'Lists all that removing a worktree and its branch would destroy.',
    on: 'named-machine',
    role: 'everything',
    needs: 'git.v1',
    params: inFolder,
    result: z.object({
      /** Null with no branch, and for the repository's main branch, which always stays. */
      branch: textOrNull,
      /** Changed and untracked files. */
      uncommitted: strings,
      /** Files and folders that git ignores, such as `.env`. */
      ignored: strings,
      /** Commits that no other branch, tag or remote has. */
      unmerged: strings,
      /** A removal is refused unless this still holds. */
      digest: z.string(),
    }),
  },
  'git.removeWorktree': {
    about: 'Removes a worktree and its branch.',
    on: 'named-machine',
    role: 'everything',
    needs: 'git.v1',
    params: removal,
    result: nothing,
  },

  'task.start': {
    about: 'Makes a worktree, sets it up, opens it as a workspace, and starts an agent there.',
    on: 'host',
    role: 'everything',
    tool: {
      given: {
        ...A_HOST,
        cwd: 'A folder in the repository, as an absolute path.',
        branch: 'The name of the new branch.',
        base: "The branch or commit to start from. By default the repository's base.",
        agent: 'Such as "claude", "codex" or "hermes".',
        prompt: "The agent's first prompt.",
        setUp: "False leaves out the repository's set-up command, which only the user can approve.",
      },
      newIds: { paneId: 'p' },
      advice:
        'The pane that it returns has the first prompt in its `queue`, for pane_await_prompt.',
    },
    params: inFolder.extend({
      branch,
      ...startingPoint,
      paneId: id,
      agent: z.string(),
      launcher: z.string().optional(),
      prompt: firstPrompt.optional(),
      size: terminalSize.optional(),
      setUp: z.boolean().optional(),
      approve,
      reuse,
      focus,
    }),
    result: paneSchema,
  },
  'task.remove': {
    about: 'Removes a worktree and its branch, and closes its workspaces.',
    on: 'host',
    role: 'everything',
    params: removal,
    result: nothing,
  },
} satisfies MethodRows
