import { Menu, type MenuItemConstructorOptions as MenuItem } from 'electron'
import {
  COMMANDS,
  type CommandGroup,
  type CommandId,
  commandsIn,
} from '../../shared/window/commands'
import { macAccelerator } from '../../shared/window/shortcuts'
import { desktop } from '../platform/desktop'

const SEPARATOR: MenuItem = { type: 'separator' }

/**
 * Only macOS gets a menu bar. Elsewhere one would take Alt from the terminal, so the page draws
 * the same commands behind a button.
 */
export function installMenuBar(run: (command: CommandId) => void): void {
  if (!desktop.isMac) {
    Menu.setApplicationMenu(null)
    return
  }
  const item = (id: CommandId): MenuItem => {
    const { label, shortcut } = COMMANDS[id]
    if (id === 'app.quit') return { role: 'quit', label }
    return { label, accelerator: shortcut && macAccelerator(shortcut), click: () => run(id) }
  }
  const menu = (group: CommandGroup): MenuItem => ({
    label: group,
    submenu: commandsIn(group).map(item),
  })
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      {
        label: 'Reprise',
        submenu: [
          { role: 'about' },
          SEPARATOR,
          { role: 'hide' },
          { role: 'hideOthers' },
          SEPARATOR,
          ...commandsIn('Reprise').map(item),
        ],
      },
      menu('Workspace'),
      // The system's own items serve text fields as well as terminals.
      { role: 'editMenu' },
      menu('Tab'),
      menu('Pane'),
      menu('Arrange'),
      { role: 'windowMenu' },
    ]),
  )
}
