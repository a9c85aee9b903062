import { COMMANDS, type CommandId } from '../../shared/window/commands'
import { shortcutLabel } from '../../shared/window/shortcuts'
import { bridge } from '../host/bridge'
import type { MenuAction } from '../ui/menu'
import { outcomeOf, runCommand } from './run-command'

export function keysOf(id: CommandId): string | undefined {
  const { shortcut } = COMMANDS[id]
  return shortcut && shortcutLabel(shortcut, bridge.isMac)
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
