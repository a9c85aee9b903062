// The methods about repositories, and about tasks: a worktree, a workspace and an agent.
import * as z from 'zod'
import {
  firstPrompt,
  focus,
  id,
  listOf,
  nothing,
  onHost,
  path,
  strings,
  terminalSize,
  textOrNull,
  word,
} from './fields'
import { A_HOST, type MethodRows } from './method-row'
import { paneSchema } from './pane-schemas'

const inFolder = onHost.extend({ cwd: path })
const branch = word.min(1).max(200)
/** The repository's set-up command, as the user saw it. */
const approve = z.string().optional()
/** Goes on in the worktree that an earlier try left. */
const reuse = z.boolean().optional()
/** `digest` is from `git.loss`. */
const removal = inFolder.extend({ digest: z.string(), keepBranch: z.boolean().optional() })

const changedFile = z.object({
  /** From the repository's root. */
  path: z.string(),
  /** Set for a rename. */
  from: textOrNull,
  kind: z.enum(['added', 'modified', 'deleted', 'renamed']).catch('modified'),
  /** Null for a binary or very large file. */
  lines: z.object({ added: z.number(), removed: z.number() }).nullable(),
})

const changes = z.object({
  root: z.string(),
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
})

export const GIT_METHODS = {
  'git.changes': {
    about: "Lists the changed files of a folder's repository. Null outside a repository.",
    on: 'named-machine',
    role: 'watch',
    needs: 'git.v1',
    params: inFolder,
    result: changes.nullable(),
  },
  'git.diff': {
    about: "Gives one changed file's patch.",
    on: 'named-machine',
    role: 'watch',
    needs: 'git.v1',
    params: inFolder.extend({ path, from: path.nullable().optional() }),
    result: z.string(),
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
      /** From the repository's `.reprise.json`. */
      setUp: z.object({ command: z.string(), approved: z.boolean() }).nullable(),
    }),
  },
  'git.addWorktree': {
    about: 'Makes a worktree on a new branch, and gives its folder.',
    on: 'named-machine',
    role: 'everything',
    needs: 'git.v1',
    params: inFolder.extend({ branch, reuse }),
    result: z.string(),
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
