import { COMMANDS, type CommandId } from '../../shared/window/commands'
import { commandForKey } from '../../shared/window/shortcuts'
import { closeReader, useHistory } from '../history/history-store'
import { bridge } from '../host/bridge'
import { focusTerminalIfFree } from '../terminal/focus'
import { isDialogShown } from '../ui/view-store'
import { runCommand } from './run-command'

/** Holding these keys down is useful. Holding the others would open or close pane after pane. */
const REPEATABLE = /^(focus|resize)\.|\.(next|previous)$/

/** While a dialog or a text field is in use, the panes behind it take no commands. */
export function acceptsCommand(id: CommandId): boolean {
  const isBusy = isDialogShown() || document.activeElement?.matches('.rename-field')
  const isInHistory =
    useHistory.getState().reading || document.activeElement?.matches('.history-search')
  if (isInHistory && (id === 'edit.paste' || id === 'edit.selectAll')) return false
  return id === 'app.quit' || !isBusy
}

function onShortcut(event: KeyboardEvent): void {
  const id = commandForKey(event, bridge.isMac)
  if (!id || !acceptsCommand(id)) return
  // The macOS menu bar turns these into clipboard events, which xterm.js handles itself.
  if (bridge.isMac && COMMANDS[id].group === 'Edit') return
  event.preventDefault()
  event.stopPropagation()
  if (!event.repeat || REPEATABLE.test(id)) runCommand(id)
}

function onEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape') return
  // A menu or a dialog that the key has just closed has marked it.
  if (!event.defaultPrevented) closeReader()
  if (document.activeElement?.closest('[data-area], .divider')) focusTerminalIfFree()
}

/** After a click on a button, the next keys are meant for the terminal, not for that button. */
function onClick(event: MouseEvent): void {
  const isByPointer = event.detail > 0
  const area = event.target instanceof Element && event.target.closest('[data-area]')
  const opensMenu = event.target instanceof Element && event.target.closest('[aria-haspopup]')
  if (isByPointer && area && !opensMenu && getSelection()?.isCollapsed) focusTerminalIfFree()
}

export function listenForShortcuts(): void {
  // In the capture phase, before the terminal can take the keys.
  window.addEventListener('keydown', onShortcut, { capture: true })
  window.addEventListener('keydown', onEscape)
  window.addEventListener('click', onClick)
}
