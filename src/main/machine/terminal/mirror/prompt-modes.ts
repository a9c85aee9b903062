import type { IParser } from '@xterm/headless'

/** Cursor keys, cursor, keypad, focus, paste and theme reports: what line editors switch. */
const EDITOR_MODES = [1, 25, 66, 1004, 2004, 2031]

/**
 * The modes that a shell has set since its last prompt report. The host learns from that report
 * that a program died, so its reset arrives after the line editor has set itself up.
 */
export class PromptModes {
  private readonly latest = new Map<number | string, string>()

  listen(parser: IParser): void {
    const note = (mode: number | string, sequence: string): false => {
      this.latest.set(mode, sequence)
      return false
    }
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of EDITOR_MODES) {
          if (modes.includes(mode)) note(mode, `\x1b[?${mode}${final}`)
        }
        return false
      })
    }
    for (const final of ['=', '>']) {
      parser.registerEscHandler({ final }, () => note(66, `\x1b${final}`))
    }
    for (const prefix of ['=', '>', '<']) {
      parser.registerCsiHandler({ prefix, final: 'u' }, (parameters) =>
        note('keyboard', `\x1b[${prefix}${parameters.join(';')}u`),
      )
    }
    parser.registerCsiHandler({ intermediates: ' ', final: 'q' }, ([shape]) =>
      note('cursor', `\x1b[${shape} q`),
    )
  }

  startPrompt(): void {
    this.latest.clear()
  }

  sequence(): string {
    return [...this.latest.values()].join('')
  }
}
