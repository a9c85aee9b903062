// A task is a worktree, a workspace and an agent, on whichever host has the repository.

import { isInFolder } from '../../shared/protocol/history'
import { HostError } from '../../shared/protocol/messages'
import type { Handlers, Method } from '../../shared/protocol/methods'
import { LOCAL_HOST } from '../../shared/protocol/state'
import type { GitMethod } from '../machine/git/git-methods'
import type { StateFeed } from '../machine/host/state-feed'

type Parts = Handlers<
  GitMethod | 'workspace.open' | 'workspace.close' | 'workspace.rename' | 'pane.create'
>

export function taskMethods(
  feed: StateFeed,
  parts: Parts,
): Handlers<Extract<Method, `task.${string}`>> {
  return {
    'task.start': async ({
      host = LOCAL_HOST,
      cwd,
      branch,
      reuse,
      setUp = true,
      approve,
      paneId,
      ...launch
    }) => {
      const planned = setUp ? (await parts['git.planTask']({ host, cwd })).setUp : null
      if (planned && !planned.approved && approve !== planned.command)
        throw new HostError(
          'invalid',
          `The repository's set-up command needs your approval: ${planned.command}`,
        )
      const worktree = await parts['git.addWorktree']({ host, cwd, branch, reuse })
      const { id: workspaceId } = await parts['workspace.open']({
        host,
        cwd: worktree,
        empty: true,
      })
      await parts['workspace.rename']({ workspaceId, name: branch })
      if (planned) {
        const id = `set-up-${workspaceId}`
        feed.notify({
          id,
          level: 'info',
          message: `Setting up ${branch}: ${planned.command}`,
          dismissable: false,
        })
        try {
          await parts['git.setUp']({ host, cwd, worktree, approve })
        } finally {
          feed.withdraw(id)
        }
      }
      return parts['pane.create']({ id: paneId, host, workspaceId, ...launch })
    },
    'task.remove': async ({ host = LOCAL_HOST, cwd, digest, keepBranch }) => {
      const root = (await parts['git.changes']({ host, cwd }))?.root ?? cwd
      const inside = (one: { host: string; cwd: string }): boolean =>
        one.host === host && isInFolder(one.cwd, root)
      const busy = Object.values(feed.state.panes).find(
        (pane) => inside(pane) && (pane.status === 'working' || pane.status === 'waiting'),
      )
      if (busy)
        throw new HostError(
          'failed',
          `"${busy.title}" is in the middle of a turn there, so nothing was removed.`,
        )
      await parts['git.removeWorktree']({ host, cwd, digest, keepBranch })
      await Promise.all(
        feed.state.layout.workspaces
          .filter(inside)
          .map(({ id }) => parts['workspace.close']({ workspaceId: id })),
      )
    },
  }
}
