import { COMMANDS, type CommandId } from '../../shared/window/commands'
import { keysOf } from '../host/keys'
import type { MenuAction } from '../ui/menu'
import { outcomeOf, runCommand } from './run-command'

export function commandEntry(id: CommandId): MenuAction {
  const outcome = outcomeOf(id)
  return {
    label: COMMANDS[id].label,
    keys: keysOf(id),
    disabled: typeof outcome === 'string' ? outcome : undefined,
    run: () => runCommand(id),
  }
}
