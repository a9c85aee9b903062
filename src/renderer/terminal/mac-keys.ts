// The keys that a terminal on macOS does not leave to xterm.js.
import type { Terminal } from '@xterm/xterm'
import { keysOfPress } from '../../shared/window/shortcuts'

/** The system's keys for editing text, as the ones that shells and agents know. */
const EDITING_KEYS: Record<string, string> = {
  'Alt+Left': '\x1bb',
  'Alt+Right': '\x1bf',
  'Alt+Delete': '\x1bd',
  'Cmd+Backspace': '\x15',
}

/**
 * The menu bar gets only the keys that the page leaves alone, and under the kitty protocol xterm.js
 * would take every one with Cmd.
 * @returns whether xterm.js should handle the event
 */
export function filterMacKey(terminal: Terminal, event: KeyboardEvent): boolean {
  // An input method has its own uses for these keys.
  const text = event.isComposing ? undefined : EDITING_KEYS[keysOfPress(event) ?? '']
  if (text === undefined) return !event.metaKey || event.key === 'Meta'
  event.preventDefault()
  if (event.type === 'keydown') terminal.input(text)
  return false
}
