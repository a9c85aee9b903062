// Pure changes to the workspaces, tabs and splits. They leave what is active, focused and zoomed as
// it was, even where that has gone: `follow` in view.ts settles it for each viewer.
import { basename } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import { type PaneId, randomId } from '../../../shared/protocol/pane'
import {
  depthOf,
  leaf,
  paneIdsOf,
  removePane,
  resizeSplit,
  type SplitDirection,
  siblingOf,
  splitPane,
} from '../../../shared/protocol/split-tree'
import type { Layout, Tab, Workspace } from '../../../shared/protocol/state'
import type { Place } from '../../machine/store/records'

export const MAX_SPLIT_DEPTH = 32

export function locatePane(
  layout: Layout,
  paneId: PaneId,
): { workspace: Workspace; tab: Tab } | null {
  for (const workspace of layout.workspaces) {
    const tab = workspace.tabs.find(({ root }) => paneIdsOf(root).includes(paneId))
    if (tab) return { workspace, tab }
  }
  return null
}

export function panesOfTabs(tabs: Tab[]): PaneId[] {
  return tabs.flatMap(({ root }) => paneIdsOf(root))
}

export function allTabs(layout: Layout): Tab[] {
  return layout.workspaces.flatMap(({ tabs }) => tabs)
}

/** The Changes panes that still have a leaf. */
export function changesPanesIn(layout: Layout): Pick<Layout, 'changesPanes'> {
  const all = Object.entries(layout.changesPanes ?? {})
  const placed = all.filter(([id]) => locatePane(layout, id))
  return placed.length > 0 ? { changesPanes: Object.fromEntries(placed) } : {}
}

export function newWorkspace(host: string, cwd: string): Workspace {
  return { id: randomId('w'), host, cwd, name: basename(cwd) || cwd, tabs: [], activeTabId: null }
}

export function addWorkspace(layout: Layout, workspace: Workspace): Layout {
  if (layout.workspaces.some(({ id }) => id === workspace.id)) return layout
  return { ...layout, workspaces: [...layout.workspaces, workspace] }
}

export function removeWorkspace(layout: Layout, workspaceId: string): Layout {
  return { ...layout, workspaces: layout.workspaces.filter(({ id }) => id !== workspaceId) }
}

export function changeWorkspace(layout: Layout, id: string, patch: Partial<Workspace>): Layout {
  const workspaces = layout.workspaces.map((one) => (one.id === id ? { ...one, ...patch } : one))
  return { ...layout, workspaces }
}

function mapTabs(layout: Layout, change: (tab: Tab) => Tab): Layout {
  const workspaces = layout.workspaces.map((one) => ({ ...one, tabs: one.tabs.map(change) }))
  return { ...layout, workspaces }
}

export function changeTab(layout: Layout, id: string, patch: Partial<Tab>): Layout {
  return mapTabs(layout, (tab) => (tab.id === id ? { ...tab, ...patch } : tab))
}

export function setSplitRatio(layout: Layout, splitId: string, ratio: number): Layout {
  return mapTabs(layout, (tab) => ({ ...tab, root: resizeSplit(tab.root, splitId, ratio) }))
}

/** @param like a tab that held the pane before, for its id, name and position */
export function addTab(
  layout: Layout,
  workspaceId: string,
  paneId: PaneId,
  like?: Pick<Place, 'tab' | 'tabIndex'>,
): Layout {
  const workspace = layout.workspaces.find(({ id }) => id === workspaceId)
  if (!workspace) return layout
  const tab: Tab = {
    id: like?.tab.id ?? randomId('t'),
    name: like?.tab.name ?? null,
    root: leaf(paneId),
    focusedPaneId: paneId,
    zoomed: false,
  }
  const tabs = workspace.tabs.toSpliced(like?.tabIndex ?? workspace.tabs.length, 0, tab)
  return changeWorkspace(layout, workspaceId, { tabs })
}

export function addSplit(
  layout: Layout,
  target: PaneId,
  paneId: PaneId,
  direction: SplitDirection,
): Layout {
  const tab = locatePane(layout, target)?.tab
  if (!tab) throw new HostError('not-found', 'The pane to split has been closed.')
  const root = splitPane(tab.root, target, { splitId: randomId('s'), paneId, direction })
  if (depthOf(root) > MAX_SPLIT_DEPTH) {
    throw new HostError('invalid', `Splits nest at most ${MAX_SPLIT_DEPTH} deep. Open a new tab.`)
  }
  return changeTab(layout, tab.id, { root })
}

/** Takes a pane out, with its tab if it was alone there, and says where it was. */
export function takePane(layout: Layout, paneId: PaneId): { layout: Layout; place: Place | null } {
  const found = locatePane(layout, paneId)
  if (!found) return { layout, place: null }
  const { workspace, tab } = found
  const { tabs: _tabs, activeTabId: _active, ...heading } = workspace
  const place: Place = { workspace: heading, tab, tabIndex: workspace.tabs.indexOf(tab) }

  const root = removePane(tab.root, paneId)
  if (root) return { layout: changeTab(layout, tab.id, { root }), place }
  const tabs = workspace.tabs.filter((other) => other !== tab)
  return { layout: changeWorkspace(layout, workspace.id, { tabs }), place }
}

/** Puts a pane back: exactly where it was if its tab has the same panes, otherwise near there. */
export function returnPane(layout: Layout, paneId: PaneId, place: Place): Layout {
  const tab = allTabs(layout).find(({ id }) => id === place.tab.id)
  if (!tab) {
    const { host, cwd } = place.workspace
    const same = layout.workspaces.find((one) => one.host === host && one.cwd === cwd)
    const workspace = same ?? { ...place.workspace, tabs: [], activeTabId: null }
    return addTab(addWorkspace(layout, workspace), workspace.id, paneId, place)
  }
  const present = paneIdsOf(tab.root)
  const others = paneIdsOf(place.tab.root).filter((id) => id !== paneId)
  if (present.join() === others.join()) {
    return changeTab(layout, tab.id, { root: place.tab.root })
  }
  const sibling = siblingOf(place.tab.root, paneId)
  const target = sibling && present.includes(sibling.paneId) ? sibling.paneId : tab.focusedPaneId
  if (depthOf(tab.root) < MAX_SPLIT_DEPTH) {
    return addSplit(layout, target, paneId, sibling?.direction ?? 'row')
  }
  return addTab(layout, locatePane(layout, target)?.workspace.id ?? '', paneId)
}

/** Gives a pane a tab in the workspace that holds its folder, which is made if there is none. */
export function adoptPane(layout: Layout, paneId: PaneId, host: string, cwd: string): Layout {
  const holds = (workspace: Workspace): boolean =>
    workspace.host === host &&
    cwd.startsWith(workspace.cwd) &&
    /^([\\/]|$)/.test(cwd.slice(workspace.cwd.length))
  const nearest = layout.workspaces.filter(holds).sort((a, b) => b.cwd.length - a.cwd.length)[0]
  const workspace = nearest ?? newWorkspace(host, cwd)
  return addTab(addWorkspace(layout, workspace), workspace.id, paneId)
}

/** Beside another pane, in a new tab of a workspace, or else wherever its folder belongs. */
export function placeNewPane(
  layout: Layout,
  request: {
    id: PaneId
    split?: { pane: PaneId; direction: SplitDirection }
    workspaceId?: string
  },
  host: string,
  cwd: string,
): Layout {
  const { id, split, workspaceId } = request
  if (split) return addSplit(layout, split.pane, id, split.direction)
  if (!workspaceId) return adoptPane(layout, id, host, cwd)
  if (layout.workspaces.some((one) => one.id === workspaceId))
    return addTab(layout, workspaceId, id)
  throw new HostError('not-found', 'That workspace has been closed.')
}
