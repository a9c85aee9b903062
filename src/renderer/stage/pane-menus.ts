import type { PaneId } from '../../shared/protocol/pane'
import type { CommandId } from '../../shared/window/commands'
import { commandEntry } from '../commands/entries'
import { showChanges, showTimeline } from '../git/show-changes'
import { readEarlier } from '../history/lineage'
import { readConversation } from '../history/read-conversation'
import { callHost } from '../host/connection'
import { keysOf } from '../host/keys'
import { agentsOn, isReachable } from '../host/per-host'
import { hostState } from '../host/store'
import { closePane } from '../panes/closing'
import {
  forkPane,
  forkRefusal,
  hostOf,
  launchChoices,
  type Placement,
  startAgent,
  startShell,
} from '../panes/create-pane'
import { copyAndSay } from '../ui/clipboard'
import type { MenuEntry } from '../ui/menu'
import { openDialog } from '../ui/view-store'

/** A shell, whose shortcut is `command`'s, and every agent that is installed. */
export function launchEntries(placement: Placement, command?: CommandId): MenuEntry[] {
  const host = hostOf(placement)
  const refusal = isReachable(hostState(), host) ? undefined : 'Not connected'
  return [
    {
      label: 'Shell',
      keys: command && keysOf(command),
      disabled: refusal,
      run: () => startShell(placement),
    },
    'separator',
    ...launchChoices(agentsOn(hostState(), host)).map((choice) => ({
      label: choice.label,
      disabled: refusal,
      run: () => startAgent(choice, placement),
    })),
    { label: 'Other agents…', run: () => openDialog({ kind: 'agents' }) },
  ]
}

export function splitRightEntries(pane: PaneId): MenuEntry[] {
  return launchEntries({ split: { pane, direction: 'row' } }, 'pane.splitRight')
}

export function splitDownEntries(pane: PaneId): MenuEntry[] {
  return launchEntries({ split: { pane, direction: 'column' } }, 'pane.splitDown')
}

/** What can be done to any pane, focused or not. */
export function paneEntries(paneId: PaneId): MenuEntry[] {
  const pane = hostState().panes[paneId]
  if (!pane) return []
  const { agent, sessionId, status, handedFrom } = pane
  const agentEntries: MenuEntry[] = [
    {
      label: 'Copy session id',
      disabled: sessionId ? undefined : 'No session yet',
      run: () => copyAndSay(sessionId ?? '', 'Session id'),
    },
    {
      label: 'Read the conversation',
      disabled: sessionId ? undefined : 'No session yet',
      run: () => readConversation(pane),
    },
    { label: 'Show changes', run: () => showChanges({ pane: paneId }) },
    { label: 'Show turns, and rewind', run: () => showTimeline(paneId) },
    {
      label: 'Fork conversation',
      disabled: forkRefusal(hostState(), pane),
      run: () => forkPane(paneId),
    },
    { label: 'Move to another host…', run: () => openDialog({ kind: 'move', paneId }) },
    {
      label: 'Hand over to another agent…',
      disabled: sessionId ? undefined : 'No session yet',
      run: () => openDialog({ kind: 'handover', paneId }),
    },
    ...(handedFrom
      ? [{ label: 'Read the earlier conversation', run: () => readEarlier(handedFrom) }]
      : []),
    status === 'asleep'
      ? { label: 'Resume', run: () => callHost('pane.retry', { pane: paneId }) }
      : {
          label: 'Put to sleep',
          disabled: status === 'working' || status === 'waiting' ? 'Mid-turn' : undefined,
          run: () => callHost('pane.sleep', { pane: paneId }),
        },
  ]
  return [
    { label: 'Copy folder path', run: () => copyAndSay(pane.cwd, 'Path') },
    ...(agent ? agentEntries : []),
    'separator',
    { label: 'Close pane', keys: keysOf('pane.close'), run: () => closePane(paneId) },
  ]
}

/** A right click has focused the pane, so the commands act on it. */
export function terminalEntries(paneId: PaneId): MenuEntry[] {
  return [
    commandEntry('edit.copy'),
    commandEntry('edit.paste'),
    commandEntry('edit.selectAll'),
    commandEntry('edit.find'),
    ...(hostState().panes[paneId]?.agent ? [commandEntry('agent.queue')] : []),
    'separator',
    { label: 'Split right', entries: splitRightEntries(paneId) },
    { label: 'Split down', entries: splitDownEntries(paneId) },
    commandEntry('pane.zoom'),
    commandEntry('pane.toTab'),
    commandEntry('pane.rename'),
    'separator',
    ...paneEntries(paneId),
  ]
}
