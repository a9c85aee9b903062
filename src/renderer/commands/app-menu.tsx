import { Menu } from 'lucide-react'
import type { ReactNode } from 'react'
import { COMMAND_GROUPS, commandsIn } from '../../shared/window/commands'
import { IconButton } from '../ui/button'
import { ButtonMenu, type MenuEntry } from '../ui/menu'
import { commandEntry } from './entries'
import { isOffered } from './offered'

function entries(): MenuEntry[] {
  return [
    ...COMMAND_GROUPS.filter((group) => group !== 'Reprise').map((group) => ({
      label: group,
      entries: commandsIn(group).filter(isOffered).map(commandEntry),
    })),
    'separator',
    ...commandsIn('Reprise').filter(isOffered).map(commandEntry),
  ]
}

export function AppMenu(): ReactNode {
  return (
    <ButtonMenu entries={entries}>
      <IconButton icon={Menu} label="Menu" />
    </ButtonMenu>
  )
}
