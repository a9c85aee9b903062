import { GitBranch } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { Workspace } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { isReachable } from '../host/per-host'
import { repositoryKey, useRepositories } from '../host/repositories'
import { useHost } from '../host/store'
import { useAnswer } from '../ui/use-answer'
import { showChanges } from './show-changes'
import { LineCounts, Standing } from './standing'

/** Each look runs git several times, so workspaces that are out of view get fewer. */
export const POLL_MS = { active: 2500, other: 15_000 }

/** A workspace's branch, its standing and its change counts, for the sidebar. */
export function GitLine({ workspace }: { workspace: Workspace }): ReactNode {
  const { id, host, cwd, name } = workspace
  const canAsk = useHost((state) => isReachable(state, host))
  const isActive = useHost(({ layout }) => layout.activeWorkspaceId === id)
  const actions = useRepositories((known) => known.actions)
  const everyMs = isActive ? POLL_MS.active : POLL_MS.other
  const { value: changes } = useAnswer(
    'git.changes',
    canAsk ? { host, cwd } : null,
    everyMs,
    actions,
  )
  const { root, repository = root, isWorktree = false } = changes ?? {}
  useEffect(() => {
    if (root && repository)
      useRepositories.setState(({ memberships }) => ({
        memberships: { ...memberships, [id]: { root, repository, isWorktree } },
      }))
  }, [id, root, repository, isWorktree])
  const worktree = useRepositories(({ worktrees }) =>
    worktrees[repositoryKey(host, repository ?? '')]?.find(
      ({ branch }) => branch === changes?.branch,
    ),
  )
  if (!changes) return null
  const { branch, files, base } = changes
  const hasConflict = files.some(({ isConflicted }) => isConflicted)
  return (
    <button
      type="button"
      className="sidebar-row git-line"
      title={`${branch ?? 'No branch'}\n${countOf(files.length, 'file')} changed since ${base}`}
      onClick={() => showChanges({ workspaceId: id })}
    >
      <GitBranch />
      <span className="clip grow">
        {branch === name ? `from ${base}` : (branch ?? 'no branch')}
      </span>
      {hasConflict ? (
        <span className="tone-warning">in conflict</span>
      ) : (
        <Standing worktree={worktree} />
      )}
      <LineCounts files={files} />
      {files.length > 0 &&
        files.every(({ lines }) => !lines?.added && !lines?.removed) &&
        countOf(files.length, 'file')}
    </button>
  )
}
