import './git.css'
import { GitBranch } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ChangedFile, GitChanges } from '../../shared/protocol/git'
import type { Workspace } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { callHost } from '../host/connection'
import { isReachable } from '../host/per-host'
import { useHost } from '../host/store'
import { cover } from '../ui/cover'
import { type Answer, useAnswer } from '../ui/use-answer'

/** Each look runs git several times, so workspaces that are out of view get fewer. */
const POLL_MS = { active: 2500, other: 15_000 }

export function useChanges({ host, cwd, id }: Workspace): Answer<GitChanges | null> {
  const canAsk = useHost((state) => isReachable(state, host))
  const isActive = useHost(({ layout }) => layout.activeWorkspaceId === id)
  const answer = useAnswer(
    'git.changes',
    canAsk ? { host, cwd } : null,
    isActive ? POLL_MS.active : POLL_MS.other,
  )
  return canAsk ? answer : { failure: `${host} is out of reach.` }
}

export function LineCounts({ files }: { files: ChangedFile[] }): ReactNode {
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

export async function showChanges(workspaceId: string): Promise<void> {
  cover({ changesOf: workspaceId })
  await callHost('workspace.activate', { workspaceId })
}

/** A workspace's branch and change counts, for the sidebar. */
export function GitLine({ workspace }: { workspace: Workspace }): ReactNode {
  const { value: changes } = useChanges(workspace)
  if (!changes) return null
  const { branch, files, base } = changes
  const words = `${countOf(files.length, 'file')} changed since ${base}`
  return (
    <button
      type="button"
      className="sidebar-row git-line"
      title={`${branch ?? 'No branch'}\n${words}`}
      onClick={() => showChanges(workspace.id)}
    >
      <GitBranch />
      <span className="clip grow">
        {branch === workspace.name ? `from ${base}` : (branch ?? 'no branch')}
      </span>
      {files.length > 0 && <span>{countOf(files.length, 'file')}</span>}
      <LineCounts files={files} />
    </button>
  )
}
