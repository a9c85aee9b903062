// The calls about workspaces, tabs and splits, whichever host their panes are on.

import { HostError } from '../../../shared/protocol/messages'
import type { Handlers, Method } from '../../../shared/protocol/methods'
import { randomId } from '../../../shared/protocol/pane'
import { LOCAL_HOST, type Tab, type Workspace } from '../../../shared/protocol/state'
import { requireFolder } from '../../base/folders'
import { findPane } from '../../machine/host/find-pane'
import type { StateFeed } from '../../machine/host/state-feed'
import * as layouts from './layout'
import type { LayoutKeeper } from './layout-keeper'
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
  keeper: LayoutKeeper,
  machines: Handlers<'pane.create' | 'pane.close' | 'folder.list'>,
): Handlers<LayoutMethod> {
  const tab = (tabId: string): Tab => {
    const found = layouts.allTabs(keeper.layout).find(({ id }) => id === tabId)
    if (!found) throw new HostError('not-found', 'That tab has been closed.')
    return found
  }
  const workspace = (workspaceId: string): Workspace => {
    const found = keeper.layout.workspaces.find(({ id }) => id === workspaceId)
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
      const known = keeper.layout.workspaces.find((one) => one.host === host && one.cwd === cwd)
      const opened = known ?? layouts.newWorkspace(host, cwd)
      keeper.setLayout({
        ...layouts.addWorkspace(keeper.layout, opened),
        activeWorkspaceId: opened.id,
      })
      if (opened.tabs.length === 0 && !empty) {
        await machines['pane.create']({ id: randomId('p'), workspaceId: opened.id })
      }
      return workspace(opened.id)
    },
    'workspace.activate': ({ workspaceId }) =>
      keeper.setLayout(
        { ...keeper.layout, activeWorkspaceId: workspace(workspaceId).id },
        'written',
      ),
    'workspace.rename': ({ workspaceId, name }) =>
      keeper.setLayout(layouts.changeWorkspace(keeper.layout, workspace(workspaceId).id, { name })),
    'workspace.close': async ({ workspaceId }) => {
      const closed = closeTabs(workspace(workspaceId).tabs)
      keeper.setLayout(layouts.removeWorkspace(keeper.layout, workspaceId))
      await closed
    },
    'tab.activate': ({ tabId }) =>
      keeper.setLayout(layouts.focusPane(keeper.layout, tab(tabId).focusedPaneId), 'written'),
    'tab.rename': ({ tabId, name }) =>
      keeper.setLayout(layouts.changeTab(keeper.layout, tab(tabId).id, { name })),
    'tab.move': ({ tabId, workspaceId, index }) =>
      keeper.setLayout(moveTab(keeper.layout, tabId, workspaceId, index)),
    'pane.move': ({ pane, target, side }) =>
      keeper.setLayout(
        movePane(
          keeper.layout,
          findPane(feed.state, pane).id,
          findPane(feed.state, target).id,
          side,
        ),
      ),
    'pane.toTab': ({ pane, workspaceId }) =>
      keeper.setLayout(movePaneToTab(keeper.layout, findPane(feed.state, pane).id, workspaceId)),
    'tab.close': async ({ tabId }) => void (await closeTabs([tab(tabId)])),
    'split.resize': ({ splitId, ratio }) =>
      keeper.setLayout(layouts.setSplitRatio(keeper.layout, splitId, ratio), 'written'),
    'pane.focus': ({ pane }) =>
      keeper.setLayout(layouts.focusPane(keeper.layout, findPane(feed.state, pane).id), 'written'),
    'pane.zoom': ({ pane, zoomed }) => {
      const { id } = findPane(feed.state, pane)
      const focused = layouts.focusPane(keeper.layout, id)
      const tabId = layouts.locatePane(focused, id)?.tab.id ?? ''
      keeper.setLayout(layouts.changeTab(focused, tabId, { zoomed }), 'written')
    },
  }
}
