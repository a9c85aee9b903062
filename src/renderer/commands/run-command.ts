import type { SplitDirection } from '../../shared/split-tree'
import { type HostState, LOCAL_HOST, type Tab } from '../../shared/state'
import type { CommandId } from '../../shared/window/commands'
import { pasteClipboard } from '../files/insert-files'
import { closeReader, useHistory } from '../history/history-store'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { activeHost, activeTab, activeWorkspace, allWorkspaces } from '../host/selectors'
import { useHostStore } from '../host/store'
import { closePane, closeTab, closeWorkspace } from '../panes/closing'
import { startShell } from '../panes/create-pane'
import {
  clampRatio,
  neighbourOf,
  RESIZE_STEP,
  type Side,
  signOf,
  splitToResize,
} from '../panes/geometry'
import { focusedTerminal } from '../terminal/focus'
import { showError, showInfo } from '../ui/toast-store'
import {
  type OpenDialog,
  openDialog,
  setRenaming,
  showSidebarTab,
  toggleSidebar,
} from '../ui/view-store'
import { focusNextArea } from './focus-areas'

/** What a command would do now, or in a few words why it cannot. */
export type Outcome = (() => unknown) | string
type Resolver = (state: HostState) => Outcome

function inTab(resolve: (tab: Tab) => Outcome): Resolver {
  return (state) => {
    const tab = activeTab(state)
    return tab ? resolve(tab) : 'No pane is open'
  }
}

function stepFrom(
  items: { id: string }[],
  id: string | null | undefined,
  step: number,
): string | undefined {
  if (items.length < 2) return undefined
  return items.at((items.findIndex((item) => item.id === id) + step) % items.length)?.id
}

function switchWorkspace(step: number): Resolver {
  return (state) => {
    const workspaceId = stepFrom(allWorkspaces(state), state.layout.activeWorkspaceId, step)
    if (!workspaceId) return 'No other workspace'
    return () => callHost('workspace.activate', { workspaceId })
  }
}

function switchTab(step: number): Resolver {
  return (state) => {
    const tabId = stepFrom(activeWorkspace(state)?.tabs ?? [], activeTab(state)?.id, step)
    return tabId ? () => callHost('tab.activate', { tabId }) : 'No other tab'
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

function dialog(shown: OpenDialog): () => Outcome {
  return () => () => openDialog(shown)
}

async function openFolder(): Promise<void> {
  const cwd = await bridge.pickFolder()
  if (cwd) await callHost('workspace.open', { cwd })
}

function searchHistory(): void {
  showSidebarTab('history')
  useHistory.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }))
}

async function openSettings(): Promise<void> {
  const failure = await bridge.openSettings()
  if (failure) showError(failure)
}

async function reopenPane(): Promise<void> {
  const pane = await callHost('pane.reopen', {})
  if (pane) await callHost('pane.focus', { pane: pane.id })
}

/** These work with no host. */
const LOCAL_COMMANDS = {
  'edit.copy': (): Outcome => {
    const inTerminal = !useHistory.getState().reading && focusedTerminal()?.terminal.getSelection()
    const text = inTerminal || getSelection()?.toString()
    return text ? () => bridge.writeClipboard(text) : 'Nothing is selected'
  },
  'focus.nextArea': (): Outcome => focusNextArea,
  'view.sidebar': (): Outcome => toggleSidebar,
  'app.settings': (): Outcome => openSettings,
  'app.shortcuts': dialog({ kind: 'shortcuts' }),
  'app.quit': (): Outcome => () => bridge.quit(),
}
type LocalCommandId = keyof typeof LOCAL_COMMANDS

const HOST_COMMANDS: Record<Exclude<CommandId, LocalCommandId>, Resolver> = {
  'workspace.open': () => openFolder,
  'remote.connect': dialog({ kind: 'connect' }),
  'remote.forward': (state) => {
    const host = activeHost(state)
    return host === LOCAL_HOST
      ? 'Not a remote workspace'
      : () => openDialog({ kind: 'ports', host })
  },
  'agent.start': dialog({ kind: 'start-agent' }),
  'history.search': () => searchHistory,
  'agent.adopt': dialog({ kind: 'adopt' }),
  'workspace.next': switchWorkspace(1),
  'workspace.previous': switchWorkspace(-1),
  'workspace.close': (state) => {
    const workspace = activeWorkspace(state)
    return workspace ? () => closeWorkspace(workspace) : 'No workspace is open'
  },
  'edit.paste': inTab((tab) => () => pasteClipboard(tab.focusedPaneId)),
  'edit.selectAll': inTab(() => () => focusedTerminal()?.terminal.selectAll()),
  'tab.new': () => () => startShell({}),
  'tab.next': switchTab(1),
  'tab.previous': switchTab(-1),
  'tab.rename': inTab((tab) => () => setRenaming(tab.id)),
  'tab.close': inTab((tab) => () => closeTab(tab)),
  'pane.splitRight': split('row'),
  'pane.splitDown': split('column'),
  'pane.zoom': inTab(({ root, focusedPaneId: pane, zoomed }) =>
    root.kind === 'pane' ? 'No other pane' : () => callHost('pane.zoom', { pane, zoomed: !zoomed }),
  ),
  'pane.rename': inTab((tab) => () => setRenaming(tab.focusedPaneId)),
  'pane.close': inTab((tab) => () => closePane(tab.focusedPaneId)),
  'pane.reopen': ({ closedPanes }) => (closedPanes.length > 0 ? reopenPane : 'No closed pane'),
  'focus.left': focusTowards('left'),
  'focus.right': focusTowards('right'),
  'focus.up': focusTowards('up'),
  'focus.down': focusTowards('down'),
  'resize.left': resizeTowards('left'),
  'resize.right': resizeTowards('right'),
  'resize.up': resizeTowards('up'),
  'resize.down': resizeTowards('down'),
  'app.agents': dialog({ kind: 'agents' }),
  'app.hosts': dialog({ kind: 'hosts' }),
  'app.report': ({ report }) => (report ? () => openDialog({ kind: 'report' }) : 'No restore yet'),
}

function isLocal(id: CommandId): id is LocalCommandId {
  return id in LOCAL_COMMANDS
}

export function outcomeOf(id: CommandId): Outcome {
  if (isLocal(id)) return LOCAL_COMMANDS[id]()
  const { client, state } = useHostStore.getState()
  return client && state ? HOST_COMMANDS[id](state) : 'Not connected to the host'
}

export function runCommand(id: CommandId): void {
  const outcome = outcomeOf(id)
  // These act on panes, which should then be in view.
  if (/^(tab|pane|resize)\./.test(id)) closeReader()
  if (typeof outcome === 'string') showInfo(`${outcome}.`)
  else outcome()
}
