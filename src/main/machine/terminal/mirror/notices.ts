// The ways in which a program calls for its user: the bell, and three kinds of desktop notice.
import type { Terminal } from '@xterm/headless'

/** Far more than is shown, so that a secret near the end of what is shown is still recognised. */
const LONGEST_NOTICE = 4096
/** After OSC 9, a number selects one of ConEmu's commands, such as progress (4) or the folder (9). */
const CONEMU_COMMAND = /^(?:[1-9]|1[0-2])(?:;|$)/

const joined = (title: string, body: string): string => [title, body].filter(Boolean).join(': ')

/** @param heard gets the notice's text, which is empty for a bell */
export function hearNotices(terminal: Terminal, heard: (text: string) => void): void {
  const on = (code: number, read: (data: string) => string | null): void => {
    terminal.parser.registerOscHandler(code, (data) => {
      const text = read(data.slice(0, LONGEST_NOTICE))
      if (text !== null) heard(text)
      return true
    })
  }
  terminal.onBell(() => heard(''))
  on(9, (data) => (CONEMU_COMMAND.test(data) ? null : data))
  on(777, (data) => {
    const [command, title = '', ...body] = data.split(';')
    return command === 'notify' ? joined(title, body.join(';')) : null
  })
  on(99, kittyReader())
}

/** A kitty notice may come in parts, each `KEY=VALUE:…;TEXT`. All but the last have `d=0`. */
function kittyReader(): (data: string) => string | null {
  let notice = { id: '', title: '', body: '' }
  return (data) => {
    const [settings = '', ...rest] = data.split(';')
    const setting = (key: string): string | undefined =>
      settings
        .split(':')
        .find((pair) => pair.startsWith(`${key}=`))
        ?.slice(key.length + 1)
    const [id, part] = [setting('i') ?? '', setting('p') ?? 'title']
    if (['?', 'alive', 'close'].includes(part)) return null
    if (id !== notice.id) notice = { id, title: '', body: '' }
    if (part === 'title' || part === 'body') {
      const payload = rest.join(';')
      const text = setting('e') === '1' ? Buffer.from(payload, 'base64').toString() : payload
      notice[part] = (notice[part] + text).slice(0, LONGEST_NOTICE)
    }
    if (setting('d') === '0') return null
    const { title, body } = notice
    notice = { id: '', title: '', body: '' }
    return joined(title, body) || null
  }
}
