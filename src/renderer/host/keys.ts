import type { CommandId } from '../../shared/window/commands'
import { keysFor, keysLabel } from '../../shared/window/shortcuts'
import { bridge } from './bridge'
import { useHostStore } from './store'

/** A page never gets these. They open or close the browser's own tabs and windows. */
const BROWSER_KEYS = /^(Cmd|Ctrl)\+(Shift\+)?[NTWQ]$/

/** A command's shortcut as the user has set it, in words. */
export function keysOf(id: CommandId): string | undefined {
  const keys = keysFor(id, bridge.isMac, useHostStore.getState().state?.preferences.shortcuts)
  const isKeptByBrowser = !bridge.desktop && BROWSER_KEYS.test(keys ?? '')
  return keys && !isKeptByBrowser ? keysLabel(keys, bridge.isMac) : undefined
}
