// The calls about workspaces, tabs and splits, whichever machine their panes are on.

import type { LAYOUT_METHODS } from '../../shared/protocol/layout-methods'
import { HostError } from '../../shared/protocol/messages'
import type { Call } from '../../shared/protocol/methods'
import { type PaneId, randomId } from '../../shared/protocol/pane'
import {
  changesPaneOf,
  type Layout,
  LOCAL_HOST,
  type Tab,
  type Workspace,
} from '../../shared/protocol/state'
import { findPane } from '../machine/host/find-pane'
import type { StateFeed } from '../machine/host/state-feed'
import type { HostHandlers } from './caller'
import { reviewedIn, setChangesPane, withChangesPane } from './layout/changes-panes'
import * as layouts from './layout/layout'
import { movePane, movePaneToTab, moveTab } from './layout/moves'
import type { Aim, SharedLayout } from './layout/shared-layout'
import { focusPane } from './layout/view'
import { openLayout } from './open-layout'

function tabIn(layout: Layout, tabId: string): Tab {
  const found = layouts.allTabs(layout).find(({ id }) => id === tabId)
  if (!found) throw new HostError('not-found', 'That tab has been closed.')
  return found
}

function workspaceIn(layout: Layout, workspaceId: string): Workspace {
  const found = layout.workspaces.find(({ id }) => id === workspaceId)
  if (!found) throw new HostError('not-found', 'That workspace has been closed.')
  return found
}

function atWorkspace(workspaceId: string): Aim {
  return (view) => ({ ...view, activeWorkspaceId: workspaceIn(view, workspaceId).id })
}

function atTab(tabId: string): Aim {
  return (view) => focusPane(view, tabIn(view, tabId).focusedPaneId)
}

function atPane(paneId: PaneId, zoomed?: boolean): Aim {
  return (view) => focusPane(view, paneId, zoomed)
}

export function layoutMethods(
  feed: StateFeed,
  shared: SharedLayout,
): HostHandlers<keyof typeof LAYOUT_METHODS> {
  const idOf = (pane: string): PaneId =>
    changesPaneOf(shared, pane) ? pane : findPane(feed.state, pane).id
  const closeChanges = (id: string): void => {
    if (changesPaneOf(shared, id)) shared.rearrange(layouts.takePane(shared.layout, id).layout)
  }
  /** Every pane has left the layout by the time this returns. The promise waits for their programs. */
  const closeTabs = (call: Call<'pane.close'>, tabs: Tab[]): Promise<unknown> => {
    const leaves = layouts.panesOfTabs(tabs)
    const panes = leaves.filter((id) => !changesPaneOf(shared, id))
    for (const id of leaves) closeChanges(id)
    return Promise.all(panes.map((pane) => call('pane.close', { pane })))
  }

  return {
    'workspace.activate': ({ workspaceId }, { view }) => shared.aim(view, atWorkspace(workspaceId)),
    'tab.activate': ({ tabId }, { view }) => shared.aim(view, atTab(tabId)),
    'pane.focus': ({ pane }, { view }) => shared.aim(view, atPane(idOf(pane))),
    'pane.zoom': ({ pane, zoomed }, { view }) => shared.aim(view, atPane(idOf(pane), zoomed)),

    'workspace.open': async ({ host = LOCAL_HOST, cwd: path, empty, focus }, { view, call }) => {
      const cwd = await call('folder.resolve', { host, path })
      const known = shared.layout.workspaces.find((one) => one.host === host && one.cwd === cwd)
      const opened = known ?? layouts.newWorkspace(host, cwd)
      const arranged = layouts.addWorkspace(shared.layout, opened)
      if (focus === false) shared.rearrange(arranged)
      else shared.rearrangeFor(view, arranged, atWorkspace(opened.id))
      if (opened.tabs.length === 0 && !empty)
        await call('pane.create', { id: randomId('p'), workspaceId: opened.id, focus })
      return workspaceIn(view.layout, opened.id)
    },
    'workspace.rename': ({ workspaceId, name }) => {
      const { id } = workspaceIn(shared.layout, workspaceId)
      shared.rearrange(layouts.changeWorkspace(shared.layout, id, { name }))
    },
    'workspace.close': async ({ workspaceId }, { call }) => {
      const closed = closeTabs(call, workspaceIn(shared.layout, workspaceId).tabs)
      shared.rearrange(layouts.removeWorkspace(shared.layout, workspaceId))
      await closed
    },
    'workspace.move': ({ workspaceId, target }) => {
      const { layout } = shared
      const [moved, other] = [workspaceIn(layout, workspaceId), workspaceIn(layout, target)]
      const workspaces = layout.workspaces
        .filter((one) => one !== moved)
        .toSpliced(layout.workspaces.indexOf(other), 0, moved)
      shared.rearrange({ ...layout, workspaces })
    },
    'workspace.openLayout': ({ workspaceId, approve }, { call }) =>
      openLayout(call, workspaceIn(shared.layout, workspaceId), approve),
    'tab.rename': ({ tabId, name }) =>
      shared.rearrange(layouts.changeTab(shared.layout, tabIn(shared.layout, tabId).id, { name })),
    'tab.move': ({ tabId, workspaceId, index }, { view }) =>
      shared.rearrangeFor(view, moveTab(shared.layout, tabId, workspaceId, index), atTab(tabId)),
    'tab.close': async ({ tabId }, { call }) => {
      await closeTabs(call, [tabIn(shared.layout, tabId)])
    },
    'split.resize': ({ splitId, ratio }) =>
      shared.rearrange(layouts.setSplitRatio(shared.layout, splitId, ratio), 'written'),
    'pane.move': ({ pane, target, side }, { view }) => {
      const arranged = movePane(shared.layout, idOf(pane), idOf(target), side)
      shared.rearrangeFor(view, arranged, atPane(idOf(pane), false))
    },
    'changes.open': (where, { view }) => {
      const named = where.pane ? findPane(feed.state, where.pane) : undefined
      const workspaceId = named
        ? layouts.locatePane(view.layout, named.id)?.workspace.id
        : where.workspaceId
      const workspace = workspaceIn(view.layout, workspaceId ?? '')
      const beside = named ?? reviewedIn(workspace, feed.state.panes)
      // An agent may work outside its workspace, as in a worktree that it has made itself.
      const cwd = named?.agent ? named.cwd : workspace.cwd
      const { layout, id } = withChangesPane(shared.layout, workspace, { cwd, beside })
      shared.rearrangeFor(view, layout, atPane(id))
      return id
    },
    'changes.set': ({ id, scope, pane }) => {
      const patch = {
        ...(scope && { scope }),
        ...(pane && { pane: findPane(feed.state, pane).id }),
      }
      shared.rearrange(setChangesPane(shared.layout, id, patch), 'written')
    },
    'changes.close': ({ id }) => closeChanges(id),
    'pane.toTab': ({ pane, workspaceId }, { view }) => {
      const arranged = movePaneToTab(shared.layout, idOf(pane), workspaceId)
      shared.rearrangeFor(view, arranged, atPane(idOf(pane)))
    },
  }
}
