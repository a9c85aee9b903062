// A small line editor for keys that have no agent to go to yet. Pure.

/** Far above any paste that an agent takes. What goes beyond it is dropped. */
const LONGEST_TEXT = 16 * 1024 * 1024
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~']
/** A legacy mouse report, a control sequence, a string, a function key, Alt with a key, text, or one control. */
const KEY =
  /\x1b\[M.{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P_^X].*?(?:\x07|\x1b\\)|\x1bO.|\x1b[^\x1b]|\P{Cc}+|./suy
const KITTY_KEY = /^\x1b\[(\d+)(?::(\d*))?(?::\d*)?(?:;(\d*)(?::(\d))?)?(?:;[\d:]*)?u$/
const MODIFIED_KEY = /^\x1b\[27;(\d+);(\d+)~$/
const [SHIFT, ALT, CTRL, LOCKS] = [1, 2, 4, 192]
/** From here on, the kitty protocol's codes are function keys. */
const FUNCTION_KEYS = 57_344
const KEYPAD_ENTER = 57_414
const graphemes = new Intl.Segmenter()

export interface HeldLine {
  readonly text: string
  /** Inside a paste: the end of the last keys, if that may be the start of the paste's end mark. */
  readonly paste: { tail: string } | null
}

export const EMPTY_LINE: HeldLine = { text: '', paste: null }

export interface Edit {
  line: HeldLine
  /** The lines that Enter has ended, and that `takes` took. */
  entered: string[]
  /** There was text or an Enter, which is what a user means for the agent. */
  hasInput: boolean
  /** Ctrl+Z asks for the shell, and Ctrl+R for another try. */
  request: 'shell' | 'retry' | null
}

function withModifiers(code: number, modifiers: number): string {
  const held = (modifiers - 1) & ~LOCKS
  if (code === 13 || code === KEYPAD_ENTER) return held === 0 ? '\r' : '\n'
  if (code >= FUNCTION_KEYS) return ''
  const key = String.fromCodePoint(code)
  if (held === CTRL) return /[a-z]/.test(key) ? String.fromCharCode(code - 96) : ''
  return held === 0 || held === SHIFT ? key : held === ALT ? `\x1b${key}` : ''
}

/** A key as a terminal sends it without the kitty protocol or modifyOtherKeys. */
export function plainKey(key: string): string {
  const [, code, shifted, modifiers, event] = KITTY_KEY.exec(key) ?? []
  if (event === '3') return ''
  if (code) return withModifiers(Number(shifted || code), Number(modifiers || 1))
  const [, others, otherCode] = MODIFIED_KEY.exec(key) ?? []
  return otherCode ? withModifiers(Number(otherCode), Number(others)) : key
}

function asPasted(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '')
}

function withoutLastCharacter(text: string): string {
  return text.slice(0, graphemes.segment(text).containing(text.length - 1)?.index ?? 0)
}

function withoutLastWord(text: string): string {
  let end = text.trimEnd().length
  while (end > 0 && /\S/.test(text.charAt(end - 1))) end--
  return text.slice(0, end)
}

/** The end of `text` that is the start of the paste's end mark, or a CR that a LF may follow. */
function unfinishedEnd(text: string): string {
  const tail = text.slice(Math.max(0, text.lastIndexOf('\x1b')))
  if (PASTE_END.startsWith(tail)) return tail
  return text.endsWith('\r') ? '\r' : ''
}

/**
 * Keys that move or choose, such as Esc, Tab and the arrows, do nothing: they were meant for a
 * screen that is not there.
 * @param takes whether a line that Enter ends can be sent. If not, Enter is a line break
 */
export function editLine(before: HeldLine, keys: string, takes: (line: string) => boolean): Edit {
  let { text, paste } = before
  const edit: Omit<Edit, 'line'> = { entered: [], hasInput: false, request: null }
  const add = (more: string): void => {
    text = (text + more).slice(0, LONGEST_TEXT)
    edit.hasInput ||= more !== ''
  }
  // A terminal that was not asked to bracket a paste sends its lines together, as no typist does.
  const isBarePaste = !keys.includes('\x1b') && /\r\n?\P{Cc}/u.test(keys)
  const input =
    (paste?.tail ?? '') + (isBarePaste && !paste ? PASTE_START + keys + PASTE_END : keys)
  for (let at = 0; at < input.length; ) {
    if (paste) {
      const end = input.indexOf(PASTE_END, at)
      const tail = end < 0 ? unfinishedEnd(input.slice(at)) : ''
      add(asPasted(input.slice(at, end < 0 ? input.length - tail.length : end)))
      paste = end < 0 ? { tail } : null
      at = end < 0 ? input.length : end + PASTE_END.length
      continue
    }
    KEY.lastIndex = at
    const [sent = ''] = KEY.exec(input) ?? []
    at += sent.length
    const key = plainKey(sent)
    if (key === PASTE_START) paste = { tail: '' }
    else if (key === '\r' && text.trim() === '') edit.hasInput = true
    else if (key === '\r' && takes(text)) {
      edit.entered.push(text)
      edit.hasInput = true
      text = ''
    } else if (key === '\r' || key === '\n' || key === '\x1b\r') add('\n')
    else if (key === '\x7f' || key === '\b') text = withoutLastCharacter(text)
    else if (key === '\x17' || key === '\x1b\x7f') text = withoutLastWord(text)
    else if (key === '\x03' || key === '\x15') text = ''
    else if (key === '\x1a') edit.request = 'shell'
    else if (key === '\x12') edit.request = 'retry'
    else if (!/\p{Cc}/u.test(key)) add(key)
  }
  return { ...edit, line: { text, paste } }
}
