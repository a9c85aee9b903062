// A workspace's repository, as its host reports it. git-schemas.ts describes each field.

import type * as z from 'zod'
import { CHECKPOINT_FILE_MIB } from './git-limits'
import type { commentSchema, layoutPlanSchema, rangeSchema, skippedFile } from './git-schemas'
import type { Result } from './methods'

export type GitChanges = NonNullable<Result<'git.changes'>>
export type ChangedFile = GitChanges['files'][number]
export type TaskPlan = Result<'git.planTask'>
export type WorktreeLoss = Result<'git.loss'>
export type Worktree = Result<'git.worktrees'>[number]
export type Range = z.infer<typeof rangeSchema>
export type Comment = z.infer<typeof commentSchema>
export type Side = Comment['side']
export type PlacedComment = Result<'review.notes'>['comments'][number]
export type Discarded = Result<'git.discard'>
export type Merging = Result<'git.merge'>
export type TimelineTurn = Result<'pane.timeline'>[number]
export type SkippedFile = z.infer<typeof skippedFile>

const WHY_SKIPPED: Record<SkippedFile['why'], string> = {
  'too-large': `over ${CHECKPOINT_FILE_MIB} MiB`,
  unreadable: 'unreadable',
  'own-repository': 'a repository of its own',
}

export function nameSkipped(skipped: SkippedFile[]): string {
  return skipped.map(({ path, why }) => `${path} (${WHY_SKIPPED[why]})`).join(', ')
}

/** For an agent whose checkout has been left in the middle of a merge. */
export function conflictPrompt({ branch, conflicts }: Merging): string {
  return [
    `Merging ${branch} into this branch has stopped at conflicts in:`,
    conflicts.map((path) => `- ${JSON.stringify(path)}`).join('\n'),
    'Resolve them, keeping what both sides meant to do. Check the result, and commit the merge.',
  ].join('\n\n')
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

/** Whether a hunk of the file's diff can be taken back by itself. */
export function hasSeparateHunks({ kind, became }: ChangedFile): boolean {
  return (kind === 'modified' || kind === 'renamed') && !became
}

export function nameChange({ kind, became }: ChangedFile): string {
  return became ? `now a ${became}` : kind
}

export type LayoutPlan = z.infer<typeof layoutPlanSchema>
export type PlannedPane = LayoutPlan['panes'][number]
