// Follows what the user types to an agent, far enough to tell when a prompt has been sent.
import { stripVTControlCharacters } from 'node:util'

export const KEPT_OF_LINE = 200

export interface Typing {
  line: string
  /** The line that the latest keys entered, if they did. Empty for a choice, or a recalled prompt. */
  entered: string | null
  /** After a command such as `/model`, the next line may be an answer to its menu. */
  wasCommand: boolean
  /** When the first prompt was sent that no hook has followed. */
  promptedAt: number | null
  /** What the keys may have left open, though `line` is empty: a command's menu, or a recalled prompt. */
  doubt: 'menu' | 'draft' | null
}

export const NOTHING_TYPED: Typing = {
  entered: null,
  line: '',
  wasCommand: false,
  promptedAt: null,
  doubt: null,
}

/** The Up key is given as Ctrl+P, which does the same. */
const [UP, SEARCH, YANK] = ['\x10', '\x12', '\x19']
/** A lone Esc is given as Ctrl+G, so that it is not taken for the start of a sequence. */
const CANCEL = '\x07'

function doubtAfter(doubt: Typing['doubt'], key: string, line: string): Typing['doubt'] {
  if (key === '\r') return line.startsWith('/') ? 'menu' : null
  if (key === '\x03' || key === (doubt === 'menu' ? CANCEL : '\x15')) return null
  return doubt ?? ([UP, SEARCH, YANK].includes(key) ? 'draft' : null)
}

/** Ctrl+C and Ctrl+D, also in the kitty protocol. Its report of their release follows them. */
const QUIT_KEY = /[\x03\x04]|\x1b\[(99|100);5(:\d)?u/
const QUIT_LINE = /^(\/|(exit|quit|:w?q!?)\s*$)/

/** Whether these keys may quit an agent. A command may be completed to `/exit`, so any counts. */
export function mayQuit(keys: string, { entered }: Typing): boolean {
  return QUIT_KEY.test(keys) || (entered !== null && QUIT_LINE.test(entered))
}

/** Only a line that cannot be a command, or a key for a dialog, counts as a prompt. */
export function afterKeys(typing: Typing, keys: string, now: number): Typing {
  let { line, wasCommand, promptedAt, doubt } = typing
  let entered: string | null = null
  // The kitty protocol's Enter; then line breaks in a paste and Alt+Enter, which submit nothing.
  const plain = keys.replace(/\x1b\[13(;1)?u/g, '\r').replace(
    /\x1b\[200~.*?(\x1b\[201~|$)|\x1b\r/gs,
    (text) =>
      ` ${stripVTControlCharacters(text)
        .slice(0, KEPT_OF_LINE)
        .replace(/\p{Cc}/gu, ' ')}`,
  )
  const simple = plain
    .replace(/\x1b(OA|\[(1;1)?A)/g, UP)
    .replace(/^\x1b$|\x1b\[27(;1)?u/g, CANCEL)
    .replace(/\x1b\[(99|117);5u/g, (_, code) => String.fromCharCode(Number(code) - 96))
  for (const key of stripVTControlCharacters(simple)) {
    doubt = doubtAfter(doubt, key, line)
    if (key === '\r' && line === '') {
      entered ??= ''
      wasCommand = false
    } else if (key === '\r') {
      const isCommand = /^[/!]/.test(line)
      if (!isCommand && !wasCommand && line.length > 3) promptedAt ??= now
      ;[entered, line, wasCommand] = [line, '', isCommand]
    } else if (key === '\x03' || key === '\x15') line = ''
    else if (key === '\x7f') line = line.slice(0, -1)
    else if (key >= ' ' && line.length < KEPT_OF_LINE) line = (line + key).trimStart()
  }
  return { line, entered, wasCommand, promptedAt, doubt }
}
