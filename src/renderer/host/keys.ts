import type { CommandId } from '../../shared/window/commands'
import { keysFor, keysLabel } from '../../shared/window/shortcuts'
import { bridge } from './bridge'
import { useHostStore } from './store'

/** A command's shortcut as the user has set it, in words. */
export function keysOf(id: CommandId): string | undefined {
  const keys = keysFor(id, bridge.isMac, useHostStore.getState().state?.preferences.shortcuts)
  return keys ? keysLabel(keys, bridge.isMac) : undefined
}
