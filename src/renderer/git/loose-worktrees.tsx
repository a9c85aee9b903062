import { FolderGit2 } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { Worktree } from '../../shared/protocol/git'
import { isInFolder } from '../../shared/protocol/history'
import type { Workspace } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { isReachable, whyUnavailable } from '../host/per-host'
import { membershipOf, repositoryKey, useRepositories } from '../host/repositories'
import { useHost } from '../host/store'
import { type MenuEntry, RightClickMenu } from '../ui/menu'
import { useAnswer } from '../ui/use-answer'
import { openDialog } from '../ui/view-store'
import { POLL_MS } from './git-line'
import { Standing } from './standing'

function LooseWorktree({ host, worktree }: { host: string; worktree: Worktree }): ReactNode {
  const { cwd, branch } = worktree
  const name = branch ?? cwd.split(/[\\/]/).at(-1) ?? cwd
  const open = async (): Promise<void> => {
    const workspace = await callHost('workspace.open', { host, cwd })
    if (workspace) await callHost('workspace.rename', { workspaceId: workspace.id, name })
  }
  const entries = (): MenuEntry[] => [
    { label: 'Open', run: open },
    {
      label: 'Remove worktree…',
      run: () => openDialog({ kind: 'remove-worktree', place: { host, cwd, name } }),
    },
  ]
  return (
    <li className="nested">
      <RightClickMenu entries={entries}>
        <button
          type="button"
          className="sidebar-row loose-worktree"
          title={`${cwd}\nA worktree that is not open`}
          onClick={open}
        >
          <FolderGit2 />
          <span className="clip grow">{name}</span>
          <Standing worktree={worktree} />
        </button>
      </RightClickMenu>
    </li>
  )
}

interface LooseWorktreesProps {
  repository: string
  /** The workspaces in that repository. */
  members: [Workspace, ...Workspace[]]
}

/** Lists a repository's worktrees that have no workspace, and follows how all of them stand. */
export function LooseWorktrees({ repository, members }: LooseWorktreesProps): ReactNode {
  const [{ host, cwd }] = members
  const canAsk = useHost(
    (state) => isReachable(state, host) && !whyUnavailable(state, host, 'review.v1'),
  )
  const isActive = useHost(({ layout }) =>
    members.some(({ id }) => id === layout.activeWorkspaceId),
  )
  const known = useRepositories()
  const everyMs = isActive ? 2 * POLL_MS.active : 2 * POLL_MS.other
  const { value } = useAnswer(
    'git.worktrees',
    canAsk ? { host, cwd } : null,
    everyMs,
    `${known.actions} ${members.length}`,
  )
  const key = repositoryKey(host, repository)
  useEffect(() => {
    if (value)
      useRepositories.setState(({ worktrees }) => ({ worktrees: { ...worktrees, [key]: value } }))
  }, [key, value])
  const slashed = (path: string): string => path.replaceAll('\\', '/')
  const isOpen = ({ cwd: folder }: Worktree): boolean =>
    members.some((member) => isInFolder(slashed(membershipOf(member, known).root), slashed(folder)))
  return value
    ?.filter((worktree) => !worktree.isMain && !isOpen(worktree))
    .map((worktree) => <LooseWorktree key={worktree.cwd} host={host} worktree={worktree} />)
}
