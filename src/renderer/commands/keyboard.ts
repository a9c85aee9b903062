import type { CommandId } from '../../shared/window/commands'
import {
  AFTER_PREFIX,
  commandForKey,
  keysFor,
  keysOfPress,
  parseKeys,
} from '../../shared/window/shortcuts'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { activeWorkspace } from '../host/selectors'
import { useHostStore } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { isCovering, uncover } from '../ui/cover'
import { isDialogShown, useView } from '../ui/view-store'
import { isOffered } from './offered'
import { runCommand } from './run-command'

/** Holding these keys down is useful. Holding the others would open or close pane after pane. */
const REPEATABLE = /^(focus|resize)\.|^(tab|workspace)\.(next|previous)$/
/** In a text field on macOS, these go to an end of the line or of the text. */
const CARET_KEYS = /^Cmd\+(Shift\+)?(Left|Right|Up|Down)$/
const MODIFIER_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/

/** While a dialog or a text field is in use, the panes behind it take no commands. */
export function acceptsCommand(id: CommandId): boolean {
  const isBusy = isDialogShown() || document.activeElement?.matches('.rename-field')
  const isOutsideTerminal = isCovering() || document.activeElement?.matches('.field')
  if (isOutsideTerminal && (id === 'edit.paste' || id === 'edit.selectAll')) return false
  return id === 'app.quit' || !isBusy
}

function take(event: KeyboardEvent): void {
  event.preventDefault()
  event.stopPropagation()
}

/** The prefix pressed twice goes to the terminal. Any other key after it is used up, as in tmux. */
function onKeyAfterPrefix(event: KeyboardEvent, isPrefix: boolean): void {
  if (MODIFIER_KEY.test(event.key) || event.repeat) return
  useView.setState({ isAfterPrefix: false })
  if (isPrefix) return
  take(event)
  const { state } = useHostStore.getState()
  const tab =
    /^[1-9]$/.test(event.key) && state && activeWorkspace(state)?.tabs[Number(event.key) - 1]
  const id = AFTER_PREFIX[event.key]
  if (tab) void callHost('tab.activate', { tabId: tab.id })
  else if (id) runCommand(id)
}

function isLeftToSystem(event: KeyboardEvent, id: CommandId): boolean {
  // A browser's own paste needs no permission to read the clipboard.
  if (id === 'edit.paste' && !bridge.desktop)
    return keysOfPress(event) === keysFor(id, bridge.isMac)
  if (!bridge.isMac) return false
  const keys = keysOfPress(event) ?? ''
  // The menu bar turns these into clipboard events, which xterm.js handles itself.
  if (id === 'edit.copy' || id === 'edit.paste') return keys === keysFor(id, true)
  return CARET_KEYS.test(keys) && Boolean(document.activeElement?.matches('.field'))
}

function onShortcut(event: KeyboardEvent): void {
  const { prefixKey, shortcuts } = useHostStore.getState().state?.preferences ?? {}
  const isPrefix =
    Boolean(prefixKey) &&
    keysOfPress(event) === parseKeys(prefixKey ?? '') &&
    acceptsCommand('tab.new')
  if (useView.getState().isAfterPrefix) {
    onKeyAfterPrefix(event, isPrefix)
    return
  }
  const id = commandForKey(event, bridge.isMac, shortcuts)
  if (isPrefix) {
    take(event)
    useView.setState({ isAfterPrefix: true })
  } else if (id && isOffered(id) && acceptsCommand(id) && !isLeftToSystem(event, id)) {
    take(event)
    if (!event.repeat || REPEATABLE.test(id)) runCommand(id)
  }
}

function onEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape') return
  // A menu or a dialog that the key has just closed has marked it.
  if (!event.defaultPrevented) uncover()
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
