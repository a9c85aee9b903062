import { LOCAL_HOST } from '../../shared/protocol/state'
import type { CommandId } from '../../shared/window/commands'
import { showError, showInfo } from '../base/toast-store'
import { pasteClipboard } from '../files/insert-files'
import { changesReopener } from '../git/closed-changes'
import { showTimeline, toggleChanges } from '../git/show-changes'
import { useHistory } from '../history/history-store'
import { readConversation } from '../history/read-conversation'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { isTask } from '../host/repositories'
import { activeHost, allWorkspaces } from '../host/selectors'
import { useHostStore } from '../host/store'
import { nextInNeed } from '../inbox/unread'
import { closeWorkspace } from '../panes/closing'
import { forkPane, forkRefusal, showPane } from '../panes/create-pane'
import { openFolder } from '../panes/open-folder'
import { hasJustCopied } from '../terminal/desktop-access'
import { focusedTerminal } from '../terminal/focus'
import { chooseFolder } from '../ui/choose-folder'
import { cover, isCovering, uncover, useCover } from '../ui/cover'
import {
  type OpenDialog,
  openDialog,
  setComposing,
  setRenaming,
  showSidebarTab,
  toggleSidebar,
  useView,
} from '../ui/view-store'
import { ARRANGE_COMMANDS } from './arrange-commands'
import { focusNextArea } from './focus-areas'
import {
  inTab,
  inTerminal,
  inWorkspace,
  type Outcome,
  type Resolver,
  stepFrom,
  withAgent,
} from './resolvers'

function switchWorkspace(step: number): Resolver {
  return (state) => {
    const workspaceId = stepFrom(
      allWorkspaces(state).map(({ id }) => id),
      state.layout.activeWorkspaceId,
      step,
    )
    if (!workspaceId) return 'No other workspace'
    return () => callHost('workspace.activate', { workspaceId })
  }
}

function changeTextSize(step: number): Resolver {
  return ({ appearance }) =>
    () =>
      callHost('settings.set', { path: ['fontSize'], value: appearance.fontSize + step })
}

function dialog(shown: OpenDialog): () => Outcome {
  return () => () => openDialog(shown)
}

function searchHistory(): void {
  showSidebarTab('history')
  useHistory.setState(({ focusRequests }) => ({ focusRequests: focusRequests + 1 }))
}

async function openSettings(): Promise<void> {
  const failure = await bridge.desktop?.openSettings()
  if (failure) showError(failure)
}

async function reopenPane(): Promise<void> {
  await callHost('pane.reopen', {})
}

/** These work with no host. */
const LOCAL_COMMANDS = {
  'edit.copy': (): Outcome => {
    const inTerminal = !isCovering() && focusedTerminal()?.terminal.getSelection()
    const text = inTerminal || getSelection()?.toString()
    if (text) return () => bridge.writeClipboard(text)
    return hasJustCopied() ? 'The program has copied your selection already' : 'Nothing is selected'
  },
  'focus.nextArea': (): Outcome => focusNextArea,
  'view.sidebar': (): Outcome => toggleSidebar,
  'app.settingsFile': (): Outcome => openSettings,
  'app.shortcuts': dialog({ kind: 'shortcuts' }),
  'app.quit': (): Outcome => () => bridge.desktop?.quit(),
  'app.newWindow': (): Outcome => () => bridge.desktop?.newWindow(),
}
type LocalCommandId = keyof typeof LOCAL_COMMANDS

const findInPane = inTab(({ focusedPaneId: paneId }) => () => {
  uncover()
  useView.setState({ finding: { paneId } })
})

const HOST_COMMANDS: Record<Exclude<CommandId, LocalCommandId>, Resolver> = {
  'workspace.open': () => () => chooseFolder(LOCAL_HOST, (cwd) => openFolder(LOCAL_HOST, cwd)),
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
  'workspace.close': inWorkspace((workspace) => () => closeWorkspace(workspace)),
  'workspace.rename': inWorkspace(({ id }) => () => {
    showSidebarTab('workspaces')
    setRenaming(id)
  }),
  'workspace.changes': inWorkspace((workspace) => () => toggleChanges(workspace)),
  'workspace.layout': inWorkspace((workspace) => () => openDialog({ kind: 'layout', workspace })),
  'workspace.closeEmpty': ({ layout }) => {
    const empty = layout.workspaces.filter(({ tabs }) => tabs.length === 0)
    return empty.length > 0
      ? () => Promise.all(empty.map(({ id }) => callHost('workspace.close', { workspaceId: id })))
      : 'None is empty'
  },
  'agent.read': withAgent((pane) =>
    pane.sessionId ? () => readConversation(pane) : 'No conversation yet',
  ),
  'agent.timeline': withAgent(
    ({ id }) =>
      () =>
        showTimeline(id),
  ),
  'task.new': inWorkspace((workspace) => () => openDialog({ kind: 'task', workspace })),
  'task.remove': inWorkspace((workspace) =>
    isTask(workspace)
      ? () => openDialog({ kind: 'remove-worktree', place: workspace })
      : 'Not a worktree',
  ),
  'agent.next': (state) => {
    const pane = nextInNeed(state)
    return pane ? () => showPane(pane.id) : 'Nothing needs you'
  },
  'agent.overview': () => (useCover.getState().isInbox ? uncover : () => cover({ isInbox: true })),
  'agent.queue': withAgent(({ id }) => () => {
    uncover()
    setComposing(useView.getState().composing === id ? null : id)
  }),
  'agent.broadcast': inTab(() => () => openDialog({ kind: 'broadcast' })),
  'agent.fork': withAgent((pane, state) => forkRefusal(state, pane) ?? (() => forkPane(pane.id))),
  'agent.move': withAgent(
    ({ id }) =>
      () =>
        openDialog({ kind: 'move', paneId: id }),
  ),
  'agent.handover': withAgent(
    ({ id }) =>
      () =>
        openDialog({ kind: 'handover', paneId: id }),
  ),
  'agent.standby': dialog({ kind: 'standby' }),
  'agent.sleep': withAgent(({ id: pane, status }) => {
    if (status === 'asleep') return () => callHost('pane.retry', { pane })
    return status === 'idle' ? () => callHost('pane.sleep', { pane }) : 'It is in mid-turn'
  }),
  'agent.shell': withAgent(({ id: pane, restore }) =>
    restore.actions.includes('open-shell')
      ? () => callHost('pane.openShell', { pane })
      : 'Only behind a sleeping or blocked agent',
  ),
  'edit.find': (state) =>
    useCover.getState().reading ? () => useCover.setState({ findRequest: {} }) : findInPane(state),
  'view.larger': changeTextSize(1),
  'view.smaller': changeTextSize(-1),
  'view.usual': () => () => callHost('settings.set', { path: ['fontSize'] }),
  'app.help': dialog({ kind: 'help' }),
  'app.about': dialog({ kind: 'about' }),
  'app.palette': dialog({ kind: 'palette' }),
  'app.settings': dialog({ kind: 'settings' }),
  'pane.reopen': (state) =>
    changesReopener(state) ?? (state.closedPanes.length > 0 ? reopenPane : 'No closed pane'),
  ...ARRANGE_COMMANDS,
  'edit.paste': inTerminal((pane) => () => pasteClipboard(pane)),
  'edit.selectAll': inTerminal(() => () => focusedTerminal()?.terminal.selectAll()),
  'app.devices': dialog({ kind: 'devices' }),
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
  if (/^(tab|pane|resize|swap)\./.test(id)) uncover()
  if (typeof outcome === 'string') showInfo(`${outcome}.`)
  else outcome()
}
