// Pure rearrangements of the layout. No pane is added or lost by one.

import { HostError } from '../../../shared/protocol/messages'
import type { PaneId } from '../../../shared/protocol/pane'
import { directionOf, type Side, swapPanes } from '../../../shared/protocol/split-tree'
import type { Layout, Workspace } from '../../../shared/protocol/state'
import { addSplit, addTab, changeWorkspace, locatePane, takePane } from './layout'

function requireSameHost(from: Workspace | undefined, to: Workspace | undefined): Workspace {
  if (!from || !to) throw new HostError('not-found', 'That place has been closed.')
  if (from.host !== to.host)
    throw new HostError('invalid', `A pane on ${from.host} cannot move to ${to.host}.`)
  return to
}

function swapped(layout: Layout, a: PaneId, b: PaneId): Layout {
  const workspaces = layout.workspaces.map((workspace) => ({
    ...workspace,
    tabs: workspace.tabs.map((tab) => ({ ...tab, root: swapPanes(tab.root, a, b) })),
  }))
  return { ...layout, workspaces }
}

/** To one side of another pane, or with no side into its place. */
export function movePane(layout: Layout, paneId: PaneId, target: PaneId, side?: Side): Layout {
  requireSameHost(locatePane(layout, paneId)?.workspace, locatePane(layout, target)?.workspace)
  if (paneId === target) return layout
  if (!side) return swapped(layout, paneId, target)
  const after = addSplit(takePane(layout, paneId).layout, target, paneId, directionOf(side))
  return side === 'left' || side === 'up' ? swapped(after, paneId, target) : after
}

export function movePaneToTab(layout: Layout, paneId: PaneId, workspaceId: string): Layout {
  const to = layout.workspaces.find(({ id }) => id === workspaceId)
  requireSameHost(locatePane(layout, paneId)?.workspace, to)
  return addTab(takePane(layout, paneId).layout, workspaceId, paneId)
}

/** @param index its place among the workspace's tabs afterwards; by default the last */
export function moveTab(
  layout: Layout,
  tabId: string,
  workspaceId: string,
  index = Infinity,
): Layout {
  const from = layout.workspaces.find(({ tabs }) => tabs.some(({ id }) => id === tabId))
  const to = requireSameHost(
    from,
    layout.workspaces.find(({ id }) => id === workspaceId),
  )
  const tab = from?.tabs.find(({ id }) => id === tabId)
  if (!from || !tab) return layout
  const left = from.tabs.filter((one) => one !== tab)
  const without = changeWorkspace(layout, from.id, { tabs: left })
  const tabs = (to === from ? left : to.tabs).toSpliced(index, 0, tab)
  return changeWorkspace(without, to.id, { tabs })
}
