// The terminals that exist. It is apart from the code that makes them, which a phone loads only on demand.
import type { PaneId } from '../../shared/protocol/pane'
import type { TerminalView } from './terminal-view'

export const views = new Map<PaneId, TerminalView>()

export function existingTerminal(paneId: PaneId): TerminalView | undefined {
  return views.get(paneId)
}
