import { useHistory } from '../history/history-store'
import { focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'
import { isDialogShown } from '../ui/view-store'
import { existingTerminal } from './registry'
import type { TerminalView } from './terminal-view'

export function focusedTerminal(): TerminalView | undefined {
  const { state } = useHostStore.getState()
  const paneId = state && focusedPaneId(state)
  return paneId ? existingTerminal(paneId) : undefined
}

/** Gives the keyboard to the focused pane, unless a dialog, a menu, a text field or the reader has it. */
export function focusTerminalIfFree(): void {
  const isTaken = document.activeElement?.closest('[role="menu"], .rename-field, .history-search')
  if (!isTaken && !useHistory.getState().reading && !isDialogShown()) focusedTerminal()?.focus()
}
