import type { Attributes, Core } from './xterm'

const COLOUR = 0x3ffffff
const COLOUR_MODE = 0x3000000
const SIXTEEN_COLOURS = 0x1000000
const PALETTE = 0x2000000
const UNDERLINE = 0x10000000
const HAS_EXTENDED = 0x10000000
const PROTECTED = 0x20000000
/** xterm's bit for each attribute, and the SGR parameter that sets it. */
const FG_FLAGS = [
  [0x4000000, 7],
  [0x8000000, 1],
  [0x20000000, 5],
  [0x40000000, 8],
  [0x80000000, 9],
] as const
const BG_FLAGS = [
  [0x4000000, 3],
  [0x8000000, 2],
  [0x40000000, 53],
] as const

const NO_EXTENDED = { _ext: 0, urlId: 0 }
export const PLAIN: Attributes = { fg: 0, bg: 0, extended: NO_EXTENDED }

/** All that an erased cell keeps. */
export function backgroundOf(bg: number): number {
  return bg & COLOUR
}

/** `base` is 30 for text, 40 for the background and 50 for underlines. */
function colourParameters(packed: number, base: number): string {
  const mode = packed & COLOUR_MODE
  const low = packed & 0xff
  if (mode === 0) return ''
  if (mode === SIXTEEN_COLOURS) return `;${low < 8 ? base + low : base + 52 + low}`
  if (mode === PALETTE) return `;${base + 8};5;${low}`
  return `;${base + 8};2;${(packed >> 16) & 0xff};${(packed >> 8) & 0xff};${low}`
}

/** Always from a reset: attributes share their "off" codes, so differences are easy to get wrong. */
function graphicRendition({ fg, bg, extended }: Attributes): string {
  let parameters = colourParameters(fg, 30) + colourParameters(bg, 40)
  for (const [bit, code] of FG_FLAGS) if (fg & bit) parameters += `;${code}`
  for (const [bit, code] of BG_FLAGS) if (bg & bit) parameters += `;${code}`
  if (fg & UNDERLINE) {
    const style = bg & HAS_EXTENDED ? (extended._ext >> 26) & 7 : 1
    parameters += style > 1 ? `;4:${style}` : ';4'
  }
  return `\x1b[0${parameters}${colourParameters(extended._ext, 50)}m`
}

/** Tracks the attributes of the terminal that will replay a snapshot, and gives what changes them. */
export class Pen {
  private fg = 0
  private bg = 0
  private ext = 0
  private urlId = 0

  constructor(private readonly core: Core) {}

  to(attributes: Attributes): string {
    const { fg, bg } = attributes
    const ext = attributes.extended._ext
    // Restoring the cursor can switch a link off without closing it.
    const urlId = bg & HAS_EXTENDED ? attributes.extended.urlId : 0
    let change = ''
    if (fg !== this.fg || bg !== this.bg || ext !== this.ext) {
      change = graphicRendition(attributes)
      // SGR 0 clears protection too.
      if (bg & PROTECTED) change += '\x1b[1"q'
      this.fg = fg
      this.bg = bg
      this.ext = ext
    }
    if (urlId !== this.urlId) {
      const link = this.core._oscLinkService.getLinkData(urlId)
      change += `\x1b]8;${link?.id ? `id=${link.id}` : ''};${link?.uri ?? ''}\x1b\\`
      this.urlId = urlId
    }
    return change
  }

  toErase(bg: number): string {
    return this.to({ fg: 0, bg: backgroundOf(bg), extended: NO_EXTENDED })
  }
}
