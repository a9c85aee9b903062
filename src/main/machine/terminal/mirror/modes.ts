import type { Terminal } from '@xterm/headless'
import type { InputModes } from '../mirror-protocol'
import { coreOf, isOnAlternateScreen } from './xterm'

const MOUSE_TRACKING = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 }
const MOUSE_ENCODING = { DEFAULT: 0, SGR: 1006, SGR_PIXELS: 1016 }
const STEADY_CURSOR = { block: 2, underline: 4, bar: 6 }

/**
 * Returns every mode to its default without moving the cursor. A soft reset does most of it; the
 * mouse, newline mode and an open link are outside its reach.
 */
export const RESET_MODES = '\x1b]8;;\x1b\\\x1b[!p\x1b[?1000;1006l\x1b[20l'

/** Switches on the modes that decide what keys, mouse and focus send, and how the cursor looks. */
export function inputModeSequence(terminal: Terminal): string {
  const { modes } = terminal
  const { coreService, mouseStateService } = coreOf(terminal)
  const { colorSchemeUpdates, cursorStyle, cursorBlink } = coreService.decPrivateModes
  const enabled = [
    modes.applicationCursorKeysMode && 1,
    modes.applicationKeypadMode && 66,
    modes.sendFocusMode && 1004,
    modes.bracketedPasteMode && 2004,
    colorSchemeUpdates && 2031,
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODING[mouseStateService.activeEncoding],
  ].filter(Boolean)
  return [
    enabled.length > 0 ? `\x1b[?${enabled.join(';')}h` : '',
    `\x1b[=${coreService.kittyKeyboard.flags}u`,
    modes.showCursor ? '\x1b[?25h' : '\x1b[?25l',
    cursorStyle ? `\x1b[${STEADY_CURSOR[cursorStyle] - (cursorBlink ? 1 : 0)} q` : '',
  ].join('')
}

export function inputModes(terminal: Terminal): InputModes {
  return {
    bracketedPaste: terminal.modes.bracketedPasteMode,
    reportsColourScheme: coreOf(terminal).coreService.decPrivateModes.colorSchemeUpdates,
    sequence: (isOnAlternateScreen(terminal) ? '\x1b[?1047h' : '') + inputModeSequence(terminal),
  }
}
