import { focusedPaneId } from '../host/selectors'
import { useHostStore } from '../host/store'
import { isCovering } from '../ui/cover'
import { isDialogShown } from '../ui/view-store'
import { existingTerminal } from './open-terminals'
import type { TerminalView } from './terminal-view'

export function focusedTerminal(): TerminalView | undefined {
  const { state } = useHostStore.getState()
  const paneId = state && focusedPaneId(state)
  return paneId ? existingTerminal(paneId) : undefined
}

/** Gives the keyboard to the focused pane, unless a dialog, a menu, a text field or a cover has it. */
export function focusTerminalIfFree(): void {
  const isTaken = document.activeElement?.closest(
    '[role="menu"], .rename-field, .field, .queue-panel',
  )
  if (isTaken || isCovering() || isDialogShown()) return
  const { state } = useHostStore.getState()
  const changes = document.querySelector<HTMLElement>(
    `[data-changes="${state && focusedPaneId(state)}"]`,
  )
  if (!changes) focusedTerminal()?.focus()
  else if (!changes.contains(document.activeElement))
    (changes.querySelector<HTMLElement>('.diffs') ?? changes).focus()
}
