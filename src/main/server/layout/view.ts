// A view is a layout as one viewer has it. Viewers share the workspaces, tabs and splits, and each
// has its own active workspace, active tabs, focused panes and zoom. These functions are pure.

import type { PaneId } from '../../../shared/protocol/pane'
import { paneIdsOf, siblingOf } from '../../../shared/protocol/split-tree'
import { focusedPaneId, type Layout, type Tab } from '../../../shared/protocol/state'
import type { ViewPlace } from '../../../shared/protocol/view-place'
import { allTabs, changesPanesIn, changeTab, changeWorkspace, locatePane } from './layout'

/** Also shows the pane's tab and workspace. By default a zoom lasts while its pane has the focus. */
export function focusPane(view: Layout, paneId: PaneId, zoomed?: boolean): Layout {
  const found = locatePane(view, paneId)
  if (!found) return view
  const { workspace, tab } = found
  const focused = changeTab(view, tab.id, {
    focusedPaneId: paneId,
    zoomed: zoomed ?? (tab.zoomed && tab.focusedPaneId === paneId),
  })
  const active = changeWorkspace(focused, workspace.id, { activeTabId: tab.id })
  return { ...active, activeWorkspaceId: workspace.id }
}

/** The active item if it is still there, or else the one that now has its position, or the last. */
function stillActive(
  activeId: string | null | undefined,
  before: { id: string }[],
  now: { id: string }[],
): string | null {
  const position = Math.max(
    0,
    before.findIndex(({ id }) => id === activeId),
  )
  return (now.find(({ id }) => id === activeId) ?? now[position] ?? now.at(-1))?.id ?? null
}

function followTab(before: Tab | undefined, tab: Tab): Tab {
  const panes = paneIdsOf(tab.root)
  const earlier = before ? paneIdsOf(before.root) : []
  const focused = before?.focusedPaneId ?? tab.focusedPaneId
  if (panes.includes(focused)) {
    const isLeftAlone = panes.length === 1 && earlier.length > 1
    return { ...tab, focusedPaneId: focused, zoomed: Boolean(before?.zoomed) && !isLeftAlone }
  }
  const swappedIn = panes.find((id) => !earlier.includes(id))
  const sibling = before && siblingOf(before.root, focused)?.paneId
  const heir = swappedIn ?? panes.find((id) => id === sibling) ?? panes[0] ?? focused
  return { ...tab, focusedPaneId: heir, zoomed: false }
}

/**
 * The workspaces, tabs and splits of `arranged`, as seen by the viewer who had `view`. The viewer
 * stays on the same pane, wherever that pane has gone. Only if it has closed does a neighbour take over.
 */
export function follow(view: Layout, arranged: Layout): Layout {
  const earlierTabs = new Map(allTabs(view).map((tab) => [tab.id, tab]))
  const workspaces = arranged.workspaces.map((workspace) => {
    const before = view.workspaces.find(({ id }) => id === workspace.id)
    const tabs = workspace.tabs.map((tab) => followTab(earlierTabs.get(tab.id), tab))
    return {
      ...workspace,
      tabs,
      activeTabId: stillActive(before?.activeTabId, before?.tabs ?? [], tabs),
    }
  })
  const activeWorkspaceId = stillActive(view.activeWorkspaceId, view.workspaces, workspaces)
  const followed = { workspaces, activeWorkspaceId, ...changesPanesIn(arranged) }
  const watched = focusedPaneId({ layout: view })
  return watched === undefined ? followed : focusPane(followed, watched)
}

/** 0 for the focused pane, 1 for the others in its tab, 2 for the rest. */
export function visibilityRank(view: Layout, paneId: PaneId): number {
  const found = locatePane(view, paneId)
  if (found?.workspace.id !== view.activeWorkspaceId) return 2
  if (found.workspace.activeTabId !== found.tab.id) return 2
  return found.tab.focusedPaneId === paneId ? 0 : 1
}

export function goToPlace(view: Layout, { panes, workspaceId }: ViewPlace): Layout {
  const visited = panes.reduce((layout, { id, zoomed }) => focusPane(layout, id, zoomed), view)
  const isThere = view.workspaces.some(({ id }) => id === workspaceId)
  return { ...visited, activeWorkspaceId: isThere ? workspaceId : view.activeWorkspaceId }
}
