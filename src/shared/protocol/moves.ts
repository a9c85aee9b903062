// Conversations that go to another machine. move-schemas.ts describes each field.
import type * as z from 'zod'
import type * as schemas from './move-schemas'

export type PaneSummary = z.infer<typeof schemas.summarySchema>
export type RepositoryFacts = z.infer<typeof schemas.repositorySchema>
export type MovePlan = z.infer<typeof schemas.movePlanSchema>
export type MoveProgress = z.infer<typeof schemas.moveProgressSchema>
export type StandbyCopy = z.infer<typeof schemas.standbyCopySchema>
export type Standby = z.infer<typeof schemas.standbySchema>
export type HandedFrom = z.infer<typeof schemas.handedFromSchema>

export const MAX_PARCEL_GIB = 4
export const MAX_PARCEL_BYTES = MAX_PARCEL_GIB * 1024 ** 3
/** Small, since a key that is typed meanwhile waits behind the pieces that are on their way. */
export const PARCEL_PIECE_BYTES = 96 * 1024

/** What follows "It goes to". */
export function describeDestination({ isNew, inWorktree }: MovePlan, folder: string): string {
  if (inWorktree) return `a worktree of ${isNew ? 'a new clone in ' : ''}${folder}`
  return isNew ? `a new folder, ${folder}` : folder
}

function agoInWords(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 60) return `${seconds} s ago`
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`
  return seconds < 48 * 3600
    ? `${Math.floor(seconds / 3600)} h ago`
    : `${Math.floor(seconds / 86_400)} days ago`
}

/** How fresh the standby's copies are, in a few words. */
export function describeStandby(
  { host, panes, behind, copiedAt, fraction }: Standby,
  now: number,
): string {
  const last = copiedAt === null ? null : agoInWords(now - copiedAt)
  if (panes === 0) return `Nothing to copy to ${host} yet`
  if (behind === 0) return last ? `Copied to ${host} ${last}` : `Copied to ${host}`
  if (fraction !== null) return `Copying to ${host}: ${Math.floor(fraction * 100)}%`
  return `${host} lacks the latest of ${behind} of ${panes} ${panes === 1 ? 'pane' : 'panes'}${last ? `; last copied ${last}` : ''}`
}
