// A workspace's repository, as its host reports it. git-methods.ts describes each field.
import type { Result } from './methods'

export type GitChanges = NonNullable<Result<'git.changes'>>
export type ChangedFile = GitChanges['files'][number]
export type TaskPlan = Result<'git.planTask'>
export type WorktreeLoss = Result<'git.loss'>

/** A branch name for a task, from the start of its prompt. */
export function branchFor(prompt: string): string {
  const words = prompt
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
  return words?.slice(0, 5).join('-').slice(0, 40).replace(/-$/, '').normalize('NFC') ?? ''
}
