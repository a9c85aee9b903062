// A workspace's repository, as its host reports it.

export const GIT_CAPABILITY = 'git.v1'

export interface ChangedFile {
  /** From the repository's root. */
  path: string
  /** Set for a rename. */
  from: string | null
  kind: 'added' | 'modified' | 'deleted' | 'renamed'
  /** Null for a binary or very large file. */
  lines: { added: number; removed: number } | null
}

export interface GitChanges {
  root: string
  /** Null when no branch is checked out. */
  branch: string | null
  /** The branch that the changes are measured against, or `HEAD`. */
  base: string
  /** A linked worktree, which can be removed. */
  isWorktree: boolean
  /** Committed or not, and untracked ones too. */
  files: ChangedFile[]
  /** More have changed than are listed. */
  truncated: boolean
}

export interface TaskPlan {
  /** The branch, or else the commit, that a task would start from. */
  base: string
  /** From the repository's `.reprise.json`. */
  setUp: { command: string; approved: boolean } | null
}

/** All that removing a worktree and its branch would destroy. */
export interface WorktreeLoss {
  branch: string | null
  /** Changed and untracked files. */
  uncommitted: string[]
  /** Files and folders that git ignores, such as `.env`. */
  ignored: string[]
  /** Commits that no other branch, tag or remote has. */
  unmerged: string[]
  /** A removal is refused unless this still holds. */
  digest: string
}

/** A branch name for a task, from the start of its prompt. */
export function branchFor(prompt: string): string {
  const words = prompt
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
  return words?.slice(0, 5).join('-').slice(0, 40).replace(/-$/, '').normalize('NFC') ?? ''
}
