import type { IParser } from '@xterm/headless'
import { channels } from '../colours'
import type { TerminalColours } from '../contract'

/** Each colour is named as its OSC sequence starts: `4;1` is red, `11` the background. */
const SPECIAL_COLOURS = ['10', '11', '12']
const RESTORE_ALL = '\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07'

const hex = (levels: number[]): string =>
  `#${levels.map((level) => level.toString(16).padStart(2, '0')).join('')}`

/** Colours 16 to 255: a cube of six levels, then greys. */
function standardColour(index: number): string {
  if (index >= 232) return hex(new Array<number>(3).fill(8 + (index - 232) * 10))
  const steps = [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6)
  return hex(steps.map((step) => (step === 0 ? 0 : 55 + step * 40)))
}

/** Reads `rgb:r/g/b` and `#rgb`, with one to four digits a channel. */
function parseColour(spec: string): string | undefined {
  const scaled = /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(spec)?.slice(1)
  if (scaled) {
    return hex(scaled.map((n) => Math.round((Number.parseInt(n, 16) / (16 ** n.length - 1)) * 255)))
  }
  if (!/^#(?:[\da-f]{3}){1,4}$/i.test(spec)) return undefined
  const digits = (spec.length - 1) / 3
  const parts = [0, 1, 2].map((n) => spec.slice(1 + n * digits, 1 + (n + 1) * digits))
  return `#${parts.map((part) => part.padEnd(2, '0').slice(0, 2)).join('')}`
}

/** A pane's colours: the window's theme, and what its program set. Headless xterm has none. */
export class Palette {
  private readonly overrides = new Map<string, string>()
  private wasChanged = false

  constructor(private readonly theme: () => TerminalColours) {}

  listen(parser: IParser, reply: (text: string) => void): void {
    const handle = (command: number, action: (fields: string[]) => void): void => {
      parser.registerOscHandler(command, (data) => {
        action(data.split(';'))
        return true
      })
    }
    const setOrReport = (name: string | undefined, spec = ''): void => {
      if (name && spec === '?') reply(this.report(name))
      const colour = parseColour(spec)
      if (!name || !colour) return
      this.overrides.set(name, colour)
      this.wasChanged = true
    }
    handle(4, (fields) => {
      for (let at = 0; at < fields.length; at += 2) {
        const index = /^\d+$/.test(fields[at] ?? '') ? Number(fields[at]) : 256
        if (index < 256) setOrReport(`4;${index}`, fields[at + 1])
      }
    })
    handle(104, (indexes) => {
      for (const name of this.overrides.keys()) {
        const isChosen = indexes[0] === '' || indexes.includes(name.slice(2))
        if (name.startsWith('4;') && isChosen) this.overrides.delete(name)
      }
    })
    for (const [first, name] of SPECIAL_COLOURS.entries()) {
      handle(Number(name), (specs) => {
        for (const [at, spec] of specs.entries()) setOrReport(SPECIAL_COLOURS[first + at], spec)
      })
      handle(100 + Number(name), () => this.overrides.delete(name))
    }
  }

  reset(): void {
    this.overrides.clear()
  }

  /** Gives a viewer these colours. Usually empty, since any change makes a viewer redraw it all. */
  sequence(): string {
    if (!this.wasChanged) return ''
    const changes = [...this.overrides].map(([name, colour]) => `\x1b]${name};${colour}\x07`)
    return RESTORE_ALL + changes.join('')
  }

  private report(name: string): string {
    const { foreground, background, cursor, ansi } = this.theme()
    const index = Number(name.slice(2))
    const colour =
      this.overrides.get(name) ??
      [foreground, background, cursor][SPECIAL_COLOURS.indexOf(name)] ??
      ansi[index] ??
      standardColour(index)
    const wide = channels(colour).map((channel) => channel.repeat(2))
    return `\x1b]${name};rgb:${wide.join('/')}\x1b\\`
  }
}
