// What the window has learned of each workspace's repository. The sidebar does the asking.
import { create } from 'zustand'
import type { Worktree } from '../../shared/protocol/git'
import type { Workspace } from '../../shared/protocol/state'
import { repositoryOfTask } from '../../shared/protocol/task-folders'

interface Membership {
  root: string
  repository: string
  isWorktree: boolean
}

interface Repositories {
  /** By workspace id. Null outside a repository. */
  memberships: Record<string, Membership | null>
  /** By `repositoryKey`. */
  worktrees: Record<string, Worktree[]>
  /** Counts what this window has done to repositories, so that every view of them looks again. */
  actions: number
}

export const useRepositories = create<Repositories>(() => ({
  memberships: {},
  worktrees: {},
  actions: 0,
}))

export function lookAgain(): void {
  useRepositories.setState(({ actions }) => ({ actions: actions + 1 }))
}

export function repositoryKey(host: string, repository: string): string {
  return JSON.stringify([host, repository])
}

/** Until git has answered, as for a host that is out of reach, the folder's path tells. */
export function membershipOf(
  { id, cwd }: Workspace,
  { memberships } = useRepositories.getState(),
): Membership {
  const ofTask = repositoryOfTask(cwd)
  return memberships[id] ?? { root: cwd, repository: ofTask ?? cwd, isWorktree: ofTask !== null }
}

export function isTask(workspace: Workspace): boolean {
  return membershipOf(workspace).isWorktree
}

/** One host's workspaces, in groups: each with the tasks of its repository after it. */
export function withTasks(
  workspaces: Workspace[],
  known = useRepositories.getState(),
): [Workspace, ...Workspace[]][] {
  const parentOf = (workspace: Workspace): Workspace | undefined => {
    const { repository, isWorktree } = membershipOf(workspace, known)
    const isMain = (other: Membership): boolean =>
      !other.isWorktree && other.repository === repository
    return isWorktree ? workspaces.find((other) => isMain(membershipOf(other, known))) : undefined
  }
  const parents = new Map(workspaces.map((workspace) => [workspace, parentOf(workspace)]))
  return workspaces
    .filter((workspace) => !parents.get(workspace))
    .map((head) => [head, ...workspaces.filter((workspace) => parents.get(workspace) === head)])
}
