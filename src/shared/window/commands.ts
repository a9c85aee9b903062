// The one table behind the menus, the keyboard shortcuts and the shortcuts sheet.

/** Pressed with Cmd on macOS and Ctrl+Shift elsewhere. */
export interface Shortcut {
  /** A `KeyboardEvent.code`. */
  code: string
  /** Adds Shift on macOS and Alt elsewhere. */
  extra?: boolean
}

export const COMMAND_GROUPS = [
  'Workspace',
  'Agent',
  'Edit',
  'Tab',
  'Pane',
  'Arrange',
  'Reprise',
] as const
export type CommandGroup = (typeof COMMAND_GROUPS)[number]

export interface Command {
  group: CommandGroup
  label: string
  shortcut?: Shortcut
}

const key = (code: string): Shortcut => ({ code })
const extra = (code: string): Shortcut => ({ code, extra: true })
const command = (group: CommandGroup, label: string, shortcut?: Shortcut): Command => ({
  group,
  label,
  shortcut,
})

export const COMMANDS = {
  'workspace.open': command('Workspace', 'Open folder…', key('KeyO')),
  'remote.connect': command('Workspace', 'Connect over SSH…', extra('KeyO')),
  'remote.forward': command('Workspace', 'Forward a port…', extra('KeyL')),
  'history.search': command('Workspace', 'Search history', key('KeyY')),
  'workspace.changes': command('Workspace', 'Show changes', key('KeyG')),
  'workspace.next': command('Workspace', 'Next workspace', key('PageDown')),
  'workspace.previous': command('Workspace', 'Previous workspace', key('PageUp')),
  'workspace.moveUp': command('Workspace', 'Move workspace up'),
  'workspace.moveDown': command('Workspace', 'Move workspace down'),
  'workspace.layout': command('Workspace', "Open the repository's layout…"),
  'workspace.closeEmpty': command('Workspace', 'Close empty workspaces'),
  'workspace.rename': command('Workspace', 'Rename workspace'),
  'workspace.close': command('Workspace', 'Close workspace'),
  'task.remove': command('Workspace', 'Remove worktree…'),

  'agent.start': command('Agent', 'Start an agent…', key('KeyN')),
  'task.new': command('Agent', 'New task…', extra('KeyN')),
  'agent.next': command('Agent', 'Go to the next that needs you', key('KeyJ')),
  // Users' shortcut settings name the inbox by this id.
  'agent.overview': command('Agent', 'Inbox', key('KeyK')),
  'agent.queue': command('Agent', 'Queue prompts…', key('KeyI')),
  'agent.broadcast': command('Agent', 'Send to several panes…', extra('KeyK')),
  'agent.read': command('Agent', 'Read the conversation', extra('KeyY')),
  'agent.timeline': command('Agent', 'Show turns, and rewind'),
  'agent.fork': command('Agent', 'Fork conversation'),
  'agent.move': command('Agent', 'Move to another host…'),
  'agent.handover': command('Agent', 'Hand over to another agent…'),
  'agent.standby': command('Agent', 'Standby…'),
  'agent.sleep': command('Agent', 'Put to sleep, or wake'),
  'agent.shell': command('Agent', "Open the pane's shell"),
  'agent.adopt': command('Agent', 'Move agents in…'),

  'edit.copy': command('Edit', 'Copy', key('KeyC')),
  'edit.paste': command('Edit', 'Paste', key('KeyV')),
  'edit.selectAll': command('Edit', 'Select all', key('KeyA')),
  'edit.find': command('Edit', 'Find', key('KeyF')),

  'tab.new': command('Tab', 'New tab', key('KeyT')),
  'tab.next': command('Tab', 'Next tab', key('BracketRight')),
  'tab.previous': command('Tab', 'Previous tab', key('BracketLeft')),
  'tab.moveLeft': command('Tab', 'Move tab left', extra('PageUp')),
  'tab.moveRight': command('Tab', 'Move tab right', extra('PageDown')),
  'tab.rename': command('Tab', 'Rename tab', key('KeyR')),
  'tab.close': command('Tab', 'Close tab', extra('KeyW')),
  'tab.1': command('Tab', 'Go to tab 1', key('Digit1')),
  'tab.2': command('Tab', 'Go to tab 2', key('Digit2')),
  'tab.3': command('Tab', 'Go to tab 3', key('Digit3')),
  'tab.4': command('Tab', 'Go to tab 4', key('Digit4')),
  'tab.5': command('Tab', 'Go to tab 5', key('Digit5')),
  'tab.6': command('Tab', 'Go to tab 6', key('Digit6')),
  'tab.7': command('Tab', 'Go to tab 7', key('Digit7')),
  'tab.8': command('Tab', 'Go to tab 8', key('Digit8')),
  'tab.9': command('Tab', 'Go to the last tab', key('Digit9')),

  'pane.splitRight': command('Pane', 'Split right', key('KeyD')),
  'pane.splitDown': command('Pane', 'Split down', key('KeyE')),
  'pane.zoom': command('Pane', 'Zoom pane', key('Enter')),
  'pane.toTab': command('Pane', 'Move pane to a new tab', extra('Enter')),
  'pane.rename': command('Pane', 'Rename pane', extra('KeyR')),
  'pane.close': command('Pane', 'Close pane', key('KeyW')),
  'pane.reopen': command('Pane', 'Reopen closed pane', extra('KeyT')),

  'focus.left': command('Arrange', 'Focus pane to the left', key('ArrowLeft')),
  'focus.right': command('Arrange', 'Focus pane to the right', key('ArrowRight')),
  'focus.up': command('Arrange', 'Focus pane above', key('ArrowUp')),
  'focus.down': command('Arrange', 'Focus pane below', key('ArrowDown')),
  'focus.next': command('Arrange', 'Focus next pane'),
  'focus.last': command('Arrange', 'Go back to the last pane', key('Semicolon')),
  'swap.previous': command('Arrange', 'Swap with previous pane', extra('BracketLeft')),
  'swap.next': command('Arrange', 'Swap with next pane', extra('BracketRight')),
  'resize.left': command('Arrange', 'Move divider left', extra('ArrowLeft')),
  'resize.right': command('Arrange', 'Move divider right', extra('ArrowRight')),
  'resize.up': command('Arrange', 'Move divider up', extra('ArrowUp')),
  'resize.down': command('Arrange', 'Move divider down', extra('ArrowDown')),
  'focus.nextArea': command('Arrange', 'Focus next area', key('KeyL')),
  'view.sidebar': command('Arrange', 'Toggle sidebar', key('KeyB')),
  'view.larger': command('Arrange', 'Larger text', key('Equal')),
  'view.smaller': command('Arrange', 'Smaller text', extra('Minus')),
  'view.usual': command('Arrange', 'Usual text size', key('Digit0')),

  'app.palette': command('Reprise', 'Go to anything…', key('KeyP')),
  'app.newWindow': command('Reprise', 'New window'),
  'app.devices': command('Reprise', 'Phone and browser…'),
  'app.agents': command('Reprise', 'Agents…'),
  'app.hosts': command('Reprise', 'Hosts…'),
  'app.report': command('Reprise', 'Last restore…'),
  'app.settings': command('Reprise', 'Settings…', key('Comma')),
  'app.settingsFile': command('Reprise', 'Open settings file', extra('Comma')),
  'app.shortcuts': command('Reprise', 'Keyboard shortcuts', key('Slash')),
  'app.help': command('Reprise', 'Help'),
  'app.about': command('Reprise', 'About Reprise'),
  'app.quit': command('Reprise', 'Quit Reprise', key('KeyQ')),
}

export type CommandId = keyof typeof COMMANDS

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[]

/** Such a command is of use only as a key, so menus leave it out. */
export function isKeyOnly(id: CommandId): boolean {
  return /^tab\.\d$/.test(id)
}

export function commandsIn(group: CommandGroup): CommandId[] {
  return COMMAND_IDS.filter((id) => COMMANDS[id].group === group && !isKeyOnly(id))
}
