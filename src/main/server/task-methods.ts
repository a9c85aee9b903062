// A task is a worktree, a workspace and an agent, on whichever machine has the repository.

import { isInFolder } from '../../shared/protocol/history'
import { HostError } from '../../shared/protocol/messages'
import type { Method } from '../../shared/protocol/methods'
import { LOCAL_HOST } from '../../shared/protocol/state'
import type { StateFeed } from '../machine/host/state-feed'
import type { HostHandlers } from './caller'
import type { SharedLayout } from './layout/shared-layout'

export function taskMethods(
  feed: StateFeed,
  layout: Pick<SharedLayout, 'sendGuestsHome'>,
): HostHandlers<Extract<Method, `task.${string}`>> {
  return {
    'task.start': async (request, { call }) => {
      const {
        host = LOCAL_HOST,
        cwd,
        branch,
        base,
        isExisting,
        reuse,
        setUp = true,
        approve,
        paneId,
        focus,
        ...launch
      } = request
      // What would stop the agent is refused before there is a worktree to clean up.
      const agent = (await call('agents.list', { host })).find(({ id }) => id === launch.agent)
      if (!agent) throw new HostError('not-found', `There is no agent "${launch.agent}".`)
      if (launch.launcher !== undefined && !agent.launchers.includes(launch.launcher))
        throw new HostError(
          'not-found',
          `The settings have no launcher "${launch.launcher}" for that agent.`,
        )
      if (launch.launcher === undefined && !agent.path)
        throw new HostError(
          'not-found',
          `${agent.name} was not found. Install it with ${agent.installHint}.`,
        )
      const planned = setUp ? (await call('git.planTask', { host, cwd })).setUp : null
      if (planned && !planned.approved && approve !== planned.command)
        throw new HostError(
          'invalid',
          `The repository's set-up command needs your approval: ${planned.command}`,
        )
      const worktree = await call('git.addWorktree', { host, cwd, branch, base, isExisting, reuse })
      const { id: workspaceId } = await call('workspace.open', {
        host,
        cwd: worktree,
        empty: true,
        focus,
      })
      await call('workspace.rename', { workspaceId, name: branch })
      if (planned) {
        const id = `set-up-${workspaceId}`
        feed.notify({
          id,
          level: 'info',
          message: `Setting up ${branch}: ${planned.command}`,
          dismissable: false,
        })
        try {
          await call('git.setUp', { host, cwd, worktree, approve })
        } finally {
          feed.withdraw(id)
        }
      }
      return call('pane.create', { id: paneId, host, workspaceId, focus, ...launch })
    },
    'task.remove': async ({ host = LOCAL_HOST, cwd, digest, keepBranch }, { call }) => {
      const root = (await call('git.changes', { host, cwd }))?.root ?? cwd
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
      await call('git.removeWorktree', { host, cwd, digest, keepBranch })
      await Promise.all(
        feed.state.layout.workspaces.filter(inside).map(({ id }) => {
          layout.sendGuestsHome(id)
          return call('workspace.close', { workspaceId: id })
        }),
      )
    },
  }
}
