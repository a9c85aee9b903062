import { Menu } from 'lucide-react'
import type { ReactNode } from 'react'
import { COMMAND_GROUPS, commandsIn } from '../../shared/window/commands'
import { IconButton } from '../ui/button'
import { ButtonMenu, type MenuEntry } from '../ui/menu'
import { commandEntry } from './entries'

function entries(): MenuEntry[] {
  return [
    ...COMMAND_GROUPS.filter((group) => group !== 'Reprise').map((group) => ({
      label: group,
      entries: commandsIn(group).map(commandEntry),
    })),
    'separator',
    ...commandsIn('Reprise').map(commandEntry),
  ]
}

export function AppMenu(): ReactNode {
  return (
    <ButtonMenu entries={entries}>
      <IconButton icon={Menu} label="Menu" />
    </ButtonMenu>
  )
}
