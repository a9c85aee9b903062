// What the commands about tabs and splits would do now.

import { paneIdsOf, type Side, type SplitDirection } from '../../shared/protocol/split-tree'
import type { CommandId } from '../../shared/window/commands'
import { callHost } from '../host/connection'
import { withTasks } from '../host/repositories'
import { activeTab, activeWorkspace, workspacesOn } from '../host/selectors'
import { closePane, closeTab } from '../panes/closing'
import { showPane, startShell } from '../panes/create-pane'
import { clampRatio, neighbourOf, RESIZE_STEP, signOf, splitToResize } from '../panes/geometry'
import { lastPaneIn } from '../panes/last-pane'
import { isCovering, uncover } from '../ui/cover'
import { setRenaming } from '../ui/view-store'
import { inTab, inTerminal, type Resolver, stepFrom } from './resolvers'

function switchTab(step: number): Resolver {
  return (state) => {
    const tabId = stepFrom(
      activeWorkspace(state)?.tabs.map(({ id }) => id) ?? [],
      activeTab(state)?.id,
      step,
    )
    return tabId ? () => callHost('tab.activate', { tabId }) : 'No other tab'
  }
}

function goToTab(index: number): Resolver {
  return (state) => {
    const tab = activeWorkspace(state)?.tabs.at(index)
    return tab ? () => callHost('tab.activate', { tabId: tab.id }) : 'No such tab'
  }
}

/** Past the next repository of its host, or among the tasks of its own. */
function moveWorkspace(step: number): Resolver {
  return (state) => {
    const workspace = activeWorkspace(state)
    if (!workspace) return 'No workspace is open'
    const groups = withTasks(workspacesOn(state, workspace.host))
    const firsts = groups.map(([first]) => first)
    const peers = firsts.includes(workspace)
      ? firsts
      : (groups.find((group) => group.includes(workspace))?.slice(1) ?? [])
    const target = peers[peers.indexOf(workspace) + step]
    return target
      ? () => callHost('workspace.move', { workspaceId: workspace.id, target: target.id })
      : 'No workspace that way'
  }
}

function split(direction: SplitDirection): Resolver {
  return inTab((tab) => () => startShell({ split: { pane: tab.focusedPaneId, direction } }))
}

function focusTowards(side: Side): Resolver {
  return inTab((tab) => {
    const pane = neighbourOf(tab.root, tab.focusedPaneId, side)
    return pane ? () => callHost('pane.focus', { pane }) : 'No pane that way'
  })
}

function resizeTowards(side: Side): Resolver {
  return inTab((tab) => {
    const around = tab.zoomed ? undefined : splitToResize(tab.root, tab.focusedPaneId, side)
    if (!around) return 'No divider to move'
    const ratio = clampRatio(around.ratio + signOf(side) * RESIZE_STEP)
    return () => callHost('split.resize', { splitId: around.id, ratio })
  })
}

function moveTab(step: number): Resolver {
  return inTab(({ id: tabId }, state) => {
    const { id: workspaceId = '', tabs = [] } = activeWorkspace(state) ?? {}
    const index = tabs.findIndex(({ id }) => id === tabId) + step
    return tabs[index]
      ? () => callHost('tab.move', { tabId, workspaceId, index })
      : 'No tab that way'
  })
}

function withNeighbour(step: number, act: (pane: string, other: string) => unknown): Resolver {
  return inTab(({ root, focusedPaneId }) => {
    const other = stepFrom(paneIdsOf(root), focusedPaneId, step)
    return other ? () => act(focusedPaneId, other) : 'No other pane'
  })
}

const swap = (pane: string, target: string): unknown => callHost('pane.move', { pane, target })

export const ARRANGE_COMMANDS = {
  'tab.new': () => () => startShell({}),
  'tab.next': switchTab(1),
  'tab.previous': switchTab(-1),
  'tab.1': goToTab(0),
  'tab.2': goToTab(1),
  'tab.3': goToTab(2),
  'tab.4': goToTab(3),
  'tab.5': goToTab(4),
  'tab.6': goToTab(5),
  'tab.7': goToTab(6),
  'tab.8': goToTab(7),
  'tab.9': goToTab(-1),
  'tab.rename': inTab((tab) => () => setRenaming(tab.id)),
  'tab.close': inTab((tab) => () => closeTab(tab)),
  'pane.splitRight': split('row'),
  'pane.splitDown': split('column'),
  'pane.zoom': inTab(({ root, focusedPaneId: pane, zoomed }) =>
    root.kind === 'pane' ? 'No other pane' : () => callHost('pane.zoom', { pane, zoomed: !zoomed }),
  ),
  'pane.rename': inTerminal((pane) => () => setRenaming(pane)),
  // What lies over the panes is in front, and closes in place of the pane that it hides.
  'pane.close': (state) =>
    isCovering() ? uncover : inTab((tab) => () => closePane(tab.focusedPaneId))(state),
  'focus.left': focusTowards('left'),
  'focus.right': focusTowards('right'),
  'focus.up': focusTowards('up'),
  'focus.down': focusTowards('down'),
  'resize.left': resizeTowards('left'),
  'resize.right': resizeTowards('right'),
  'resize.up': resizeTowards('up'),
  'resize.down': resizeTowards('down'),
  'tab.moveLeft': moveTab(-1),
  'tab.moveRight': moveTab(1),
  'pane.toTab': inTab(({ root, focusedPaneId: pane }, { layout }) =>
    root.kind === 'pane'
      ? 'It has a tab of its own'
      : () => callHost('pane.toTab', { pane, workspaceId: layout.activeWorkspaceId ?? '' }),
  ),
  'focus.next': withNeighbour(1, (_focused, pane) => callHost('pane.focus', { pane })),
  'focus.last': (state) => {
    const pane = lastPaneIn(state)
    return pane ? () => showPane(pane) : 'No earlier pane'
  },
  'workspace.moveUp': moveWorkspace(-1),
  'workspace.moveDown': moveWorkspace(1),
  'swap.previous': withNeighbour(-1, swap),
  'swap.next': withNeighbour(1, swap),
} satisfies Partial<Record<CommandId, Resolver>>
