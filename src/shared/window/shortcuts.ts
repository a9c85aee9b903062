import { COMMAND_IDS, COMMANDS, type CommandId, type Shortcut } from './commands'

export type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'shiftKey' | 'altKey' | 'metaKey'
>

const PUNCTUATION: Record<string, string> = {
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Slash: '/',
}
const ARROWS: Record<string, string> = {
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
}

function keyName(code: string): string {
  return PUNCTUATION[code] ?? code.replace(/^(Key|Arrow)/, '')
}

/** Letters follow the keyboard layout; other keys, and non-Latin layouts, go by position. */
function codeOf(press: KeyPress): string {
  return /^[a-z]$/i.test(press.key) ? `Key${press.key.toUpperCase()}` : press.code
}

export function commandForKey(press: KeyPress, isMac: boolean): CommandId | undefined {
  const holdsPrefix = isMac
    ? press.metaKey && !press.ctrlKey && !press.altKey
    : press.ctrlKey && press.shiftKey && !press.metaKey
  if (!holdsPrefix) return undefined
  const holdsExtra = isMac ? press.shiftKey : press.altKey
  const code = codeOf(press)
  return COMMAND_IDS.find((id) => {
    const { shortcut } = COMMANDS[id]
    return shortcut?.code === code && Boolean(shortcut.extra) === holdsExtra
  })
}

export function shortcutLabel({ code, extra }: Shortcut, isMac: boolean): string {
  const name = ARROWS[code] ?? keyName(code)
  return isMac ? `${extra ? '⇧' : ''}⌘${name}` : `Ctrl+Shift+${extra ? 'Alt+' : ''}${name}`
}

/** In Electron's notation, for the macOS menu bar. */
export function macAccelerator({ code, extra }: Shortcut): string {
  return `Cmd+${extra ? 'Shift+' : ''}${keyName(code)}`
}
