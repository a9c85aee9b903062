// The calls about workspaces, tabs and splits, whichever host their panes are on.

import { HostError } from '../../../shared/protocol/messages'
import type { Method } from '../../../shared/protocol/methods'
import { randomId } from '../../../shared/protocol/pane'
import { LOCAL_HOST, type Tab, type Workspace } from '../../../shared/protocol/state'
import { requireFolder } from '../../base/folders'
import { findPane } from '../../machine/host/find-pane'
import type { StateFeed } from '../../machine/host/state-feed'
import type { PaneSet } from '../../machine/pane/pane-set'
import type { Handlers } from '../connection'
import * as layouts from './layout'
import { movePane, movePaneToTab, moveTab } from './moves'

type LayoutMethod = Extract<
  Method,
  | `${'workspace' | 'tab' | 'split'}.${string}`
  | 'pane.focus'
  | 'pane.zoom'
  | 'pane.move'
  | 'pane.toTab'
>

export function layoutMethods(
  feed: StateFeed,
  panes: PaneSet,
  machines: Handlers<'pane.create' | 'pane.close' | 'folder.list'>,
): Handlers<LayoutMethod> {
  const tab = (tabId: string): Tab => {
    const found = layouts.allTabs(panes.layout).find(({ id }) => id === tabId)
    if (!found) throw new HostError('not-found', 'That tab has been closed.')
    return found
  }
  const workspace = (workspaceId: string): Workspace => {
    const found = panes.layout.workspaces.find(({ id }) => id === workspaceId)
    if (!found) throw new HostError('not-found', 'That workspace has been closed.')
    return found
  }
  const closeTabs = (tabs: Tab[]): Promise<unknown> =>
    Promise.all(layouts.panesOfTabs(tabs).map((pane) => machines['pane.close']({ pane })))

  return {
    'workspace.open': async ({ host = LOCAL_HOST, cwd: path, empty }) => {
      const cwd =
        host === LOCAL_HOST
          ? await requireFolder(path)
          : (await machines['folder.list']({ host, path })).path
      const known = panes.layout.workspaces.find((one) => one.host === host && one.cwd === cwd)
      const opened = known ?? layouts.newWorkspace(host, cwd)
      panes.setLayout({
        ...layouts.addWorkspace(panes.layout, opened),
        activeWorkspaceId: opened.id,
      })
      if (opened.tabs.length === 0 && !empty) {
        await machines['pane.create']({ id: randomId('p'), workspaceId: opened.id })
      }
      return workspace(opened.id)
    },
    'workspace.activate': ({ workspaceId }) =>
      panes.setLayout({ ...panes.layout, activeWorkspaceId: workspace(workspaceId).id }, 'written'),
    'workspace.rename': ({ workspaceId, name }) =>
      panes.setLayout(layouts.changeWorkspace(panes.layout, workspace(workspaceId).id, { name })),
    'workspace.close': async ({ workspaceId }) => {
      const closed = closeTabs(workspace(workspaceId).tabs)
      panes.setLayout(layouts.removeWorkspace(panes.layout, workspaceId))
      await closed
    },
    'tab.activate': ({ tabId }) =>
      panes.setLayout(layouts.focusPane(panes.layout, tab(tabId).focusedPaneId), 'written'),
    'tab.rename': ({ tabId, name }) =>
      panes.setLayout(layouts.changeTab(panes.layout, tab(tabId).id, { name })),
    'tab.move': ({ tabId, workspaceId, index }) =>
      panes.setLayout(moveTab(panes.layout, tabId, workspaceId, index)),
    'pane.move': ({ pane, target, side }) =>
      panes.setLayout(
        movePane(
          panes.layout,
          findPane(feed.state, pane).id,
          findPane(feed.state, target).id,
          side,
        ),
      ),
    'pane.toTab': ({ pane, workspaceId }) =>
      panes.setLayout(movePaneToTab(panes.layout, findPane(feed.state, pane).id, workspaceId)),
    'tab.close': async ({ tabId }) => void (await closeTabs([tab(tabId)])),
    'split.resize': ({ splitId, ratio }) =>
      panes.setLayout(layouts.setSplitRatio(panes.layout, splitId, ratio), 'written'),
    'pane.focus': ({ pane }) =>
      panes.setLayout(layouts.focusPane(panes.layout, findPane(feed.state, pane).id), 'written'),
    'pane.zoom': ({ pane, zoomed }) => {
      const { id } = findPane(feed.state, pane)
      const focused = layouts.focusPane(panes.layout, id)
      const tabId = layouts.locatePane(focused, id)?.tab.id ?? ''
      panes.setLayout(layouts.changeTab(focused, tabId, { zoomed }), 'written')
    },
  }
}
