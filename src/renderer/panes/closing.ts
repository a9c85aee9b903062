import type { PaneId } from '../../shared/protocol/pane'
import { changesPaneOf, type Tab, type Workspace } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { paneIdsIn, panesWithIds } from '../host/selectors'
import { hostState } from '../host/store'
import { openDialog } from '../ui/view-store'

/** An agent that waits for an answer is as much in the middle of its turn as one that works. */
function closeOrAsk(what: string, ids: PaneId[], close: () => void): void {
  const paneIds = panesWithIds(hostState(), ids)
    .filter(({ status }) => status === 'working' || status === 'waiting')
    .map(({ id }) => id)
  if (paneIds.length === 0) close()
  else openDialog({ kind: 'confirm-close', what, paneIds, close })
}

export function closePane(pane: PaneId): void {
  if (changesPaneOf(hostState(), pane)) void callHost('changes.close', { id: pane })
  else closeOrAsk('pane', [pane], () => callHost('pane.close', { pane }))
}

export function closeTab(tab: Tab): void {
  closeOrAsk('tab', paneIdsIn([tab]), () => callHost('tab.close', { tabId: tab.id }))
}

export function closeWorkspace({ id, tabs }: Workspace): void {
  closeOrAsk('workspace', paneIdsIn(tabs), () => callHost('workspace.close', { workspaceId: id }))
}
