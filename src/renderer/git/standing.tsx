import './git.css'
import { GitMerge, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangedFile, Worktree } from '../../shared/protocol/git'
import { countOf } from '../base/text'

export function LineCounts({ files }: { files: Pick<ChangedFile, 'lines'>[] }): ReactNode {
  const [added, removed] = (['added', 'removed'] as const).map((side) =>
    files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0),
  )
  return (
    <span className="line-counts">
      {Boolean(added) && <span className="tone-success">+{added}</span>}
      {Boolean(removed) && <span className="tone-error">−{removed}</span>}
    </span>
  )
}

/** How a branch stands to its base, in few words. */
export function Standing({ worktree }: { worktree: Worktree | undefined }): ReactNode {
  if (!worktree?.base) return null
  const { base, ahead, behind, merged, conflicts } = worktree
  if (merged) {
    return (
      <span className="standing tone-success" title={`Its commits are in ${base}`}>
        <GitMerge /> merged
      </span>
    )
  }
  const words = `${countOf(ahead, 'commit')} ahead of ${base}, ${behind} behind`
  return (
    <>
      {Boolean(conflicts?.length) && (
        <span
          className="standing tone-warning"
          title={`Conflicts with ${base} in ${conflicts?.join(', ')}`}
        >
          <TriangleAlert /> conflict
        </span>
      )}
      {ahead + behind > 0 && (
        <span className="standing" role="img" title={words} aria-label={words}>
          {[ahead > 0 && `↑${ahead}`, behind > 0 && `↓${behind}`].filter(Boolean).join(' ')}
        </span>
      )}
    </>
  )
}
