import { COMMAND_IDS, COMMANDS, type CommandId } from './commands'

export type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'
>

/** The user's own, by command. Null leaves a command with no key. */
export type ShortcutChoices = Record<string, string | null>

const PUNCTUATION: Record<string, string> = {
  ...{ BracketLeft: '[', BracketRight: ']', Comma: ',', Period: '.', Slash: '/', Backslash: '\\' },
  ...{ Minus: '-', Equal: '=', Semicolon: ';', Quote: "'", Backquote: '`' },
}
const NAMED_KEYS =
  'Left Right Up Down Enter Space Tab Backspace Delete Insert Home End PageUp PageDown'.split(' ')
const MODIFIERS = ['Cmd', 'Ctrl', 'Shift', 'Alt'] as const
const SPELLINGS: Record<string, string> = {
  control: 'ctrl',
  option: 'alt',
  meta: 'cmd',
  super: 'cmd',
  command: 'cmd',
}
const SYMBOLS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' }
const MAC_SYMBOLS: Record<string, string> = { Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Cmd: '⌘' }

function keyName(code: string): string {
  return PUNCTUATION[code] ?? code.replace(/^(Key|Digit|Arrow)/, '')
}

/** Keys in their one spelling, such as `Ctrl+Shift+K`. Null for text that names none, or a key that types. */
export function parseKeys(text: string): string | null {
  const words = text
    .split('+')
    .map((word) => word.trim().toLowerCase())
    .map((word) => SPELLINGS[word] ?? word)
  const last = words.pop() ?? ''
  const isFunctionKey = /^f([1-9]|1\d|2[0-4])$/.test(last)
  const isCharacter = /^[a-z\d]$/.test(last) || Object.values(PUNCTUATION).includes(last)
  const key =
    isFunctionKey || isCharacter
      ? last.toUpperCase()
      : NAMED_KEYS.find((name) => name.toLowerCase() === last)
  const held = MODIFIERS.filter((name) => words.includes(name.toLowerCase()))
  const takesTyping = !isFunctionKey && held.every((name) => name === 'Shift')
  return key && held.length === words.length && !takesTyping ? [...held, key].join('+') : null
}

/** Letters follow the keyboard layout; other keys, and non-Latin layouts, go by position. */
export function keysOfPress({
  key,
  code,
  metaKey,
  ctrlKey,
  shiftKey,
  altKey,
}: KeyPress): string | null {
  const held = MODIFIERS.filter((_, at) => [metaKey, ctrlKey, shiftKey, altKey][at])
  return parseKeys([...held, /^[a-z]$/i.test(key) ? key : keyName(code)].join('+'))
}

export function keysFor(
  id: CommandId,
  isMac: boolean,
  choices: ShortcutChoices = {},
): string | null {
  const chosen = choices[id]
  if (chosen !== undefined) return chosen && parseKeys(chosen)
  const { shortcut } = COMMANDS[id]
  if (!shortcut) return null
  const [prefix, extra] = isMac ? ['Cmd', 'Shift'] : ['Ctrl+Shift', 'Alt']
  const keys = [prefix, ...(shortcut.extra ? [extra] : []), keyName(shortcut.code)].join('+')
  // The user may have given these to another command.
  return Object.values(choices).some((other) => other && parseKeys(other) === keys) ? null : keys
}

export function commandForKey(
  press: KeyPress,
  isMac: boolean,
  choices: ShortcutChoices = {},
): CommandId | undefined {
  const keys = keysOfPress(press)
  return keys ? COMMAND_IDS.find((id) => keysFor(id, isMac, choices) === keys) : undefined
}

export function keysLabel(keys: string, isMac: boolean): string {
  const words = keys.split('+')
  const key = words.pop() ?? ''
  const name = SYMBOLS[key] ?? key
  if (!isMac) return [...words, name].join('+')
  return (
    Object.entries(MAC_SYMBOLS)
      .flatMap(([word, symbol]) => (words.includes(word) ? symbol : []))
      .join('') + name
  )
}

/** After the prefix key, as in tmux. */
export const AFTER_PREFIX: Record<string, CommandId> = {
  ...{
    '%': 'pane.splitRight',
    '"': 'pane.splitDown',
    x: 'pane.close',
    z: 'pane.zoom',
    '!': 'pane.toTab',
  },
  ...{ c: 'tab.new', n: 'tab.next', p: 'tab.previous', ',': 'tab.rename', '&': 'tab.close' },
  ...{
    ArrowLeft: 'focus.left',
    ArrowRight: 'focus.right',
    ArrowUp: 'focus.up',
    ArrowDown: 'focus.down',
  },
  ...{
    o: 'focus.next',
    ';': 'focus.last',
    '{': 'swap.previous',
    '}': 'swap.next',
    '(': 'workspace.previous',
    ')': 'workspace.next',
  },
  ...{
    '[': 'edit.find',
    ']': 'edit.paste',
    ':': 'app.palette',
    w: 'agent.overview',
    a: 'agent.next',
    '?': 'app.shortcuts',
  },
} as Record<string, CommandId>
