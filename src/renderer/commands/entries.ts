import { COMMANDS, type CommandId } from '../../shared/window/commands'
import { keysFor, keysLabel } from '../../shared/window/shortcuts'
import { bridge } from '../host/bridge'
import { useHostStore } from '../host/store'
import type { MenuAction } from '../ui/menu'
import { outcomeOf, runCommand } from './run-command'

export function keysOf(id: CommandId): string | undefined {
  const keys = keysFor(id, bridge.isMac, useHostStore.getState().state?.preferences.shortcuts)
  return keys ? keysLabel(keys, bridge.isMac) : undefined
}

export function commandEntry(id: CommandId): MenuAction {
  const outcome = outcomeOf(id)
  return {
    label: COMMANDS[id].label,
    keys: keysOf(id),
    disabled: typeof outcome === 'string' ? outcome : undefined,
    run: () => runCommand(id),
  }
}
