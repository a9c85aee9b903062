import { Menu, type MenuItemConstructorOptions as MenuItem, type WebContents } from 'electron'
import type { Preferences } from '../../shared/protocol/state'
import {
  COMMANDS,
  type CommandGroup,
  type CommandId,
  commandsIn,
} from '../../shared/window/commands'
import { keysFor } from '../../shared/window/shortcuts'
import { desktop } from '../platform/desktop'

const SEPARATOR: MenuItem = { type: 'separator' }

/**
 * macOS always has a menu bar. Elsewhere one takes the Alt key from the terminal, so it is a
 * setting, and the page draws the same commands behind a button.
 */
export function installMenuBar(
  { menuBar, shortcuts }: Pick<Preferences, 'menuBar' | 'shortcuts'>,
  run: (command: CommandId) => void,
): void {
  const { isMac } = desktop
  if (!isMac && !menuBar) {
    Menu.setApplicationMenu(null)
    return
  }
  const item = (id: CommandId): MenuItem => {
    const { label } = COMMANDS[id]
    if (id === 'app.quit' && isMac) return { role: 'quit', label }
    // The page acts on the keys itself.
    return {
      label,
      accelerator: keysFor(id, isMac, shortcuts) ?? undefined,
      registerAccelerator: false,
      click: () => run(id),
    }
  }
  const menu = (group: CommandGroup, first: MenuItem[] = []): MenuItem => ({
    label: group,
    submenu: [...first, ...commandsIn(group).map(item)],
  })
  // The system's own items serve text fields as well as terminals.
  const macEdit: MenuItem = {
    label: 'Edit',
    submenu: [
      ...(['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({ role })),
      SEPARATOR,
      item('edit.find'),
    ],
  }
  const middle = [
    menu('Workspace'),
    menu('Agent'),
    isMac ? macEdit : menu('Edit'),
    menu('Tab'),
    menu('Pane'),
    menu('Arrange'),
  ]
  const macOwn: MenuItem[] = [{ role: 'hide' }, { role: 'hideOthers' }, SEPARATOR]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(
      isMac
        ? [menu('Reprise', macOwn), ...middle, { role: 'windowMenu' }]
        : [...middle, menu('Reprise')],
    ),
  )
}

/** For text fields and selected text, where the page has no menu of its own. */
export function offerEditMenu(page: WebContents): void {
  page.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable
      ? (['cut', 'copy', 'paste', 'selectAll'] as const)
      : (['copy'] as const)
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup()
  })
}
