import type { TerminalSize } from '../../shared/protocol/messages'
import type { Appearance } from '../../shared/protocol/state'
import { clampSize } from '../../shared/terminal/size'

const BUNDLED_FONT = '"JetBrains Mono Variable"'
/** Agents draw with symbols, such as ⏵ and ⎿, that many systems have no font for. */
const SYMBOL_FONTS = '"Noto Sans Symbols 2", "Noto Sans Symbols"'
/** xterm's own. Naming a width also turns its overview ruler on, which is redrawn for each key. */
export const SCROLLBAR_WIDTH = 14

export function fontFamilyOf({ fontFamily }: Appearance): string {
  const chosen = fontFamily ? [JSON.stringify(fontFamily)] : []
  return [...chosen, BUNDLED_FONT, 'monospace', SYMBOL_FONTS].join(', ')
}

/** A terminal measures its cells once, so the font must be there before the first one opens. */
export async function loadTerminalFont(): Promise<void> {
  const faces = [`1em ${BUNDLED_FONT}`, `italic 1em ${BUNDLED_FONT}`]
  await Promise.allSettled(faces.map((face) => document.fonts.load(face)))
}

interface Pixels {
  width: number
  height: number
}

/** Close to what a terminal will measure, for when there is none to ask yet. */
export function estimateCell(look: Appearance): Pixels | undefined {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d')
  if (!canvas) return undefined
  canvas.font = `${look.fontSize}px ${fontFamilyOf(look)}`
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = canvas.measureText('W')
  return { width, height: fontBoundingBoxAscent + fontBoundingBoxDescent }
}

export function sizeForBox(box: Pixels, cell: Pixels): TerminalSize {
  return clampSize({
    cols: Math.floor((box.width - SCROLLBAR_WIDTH) / cell.width),
    rows: Math.floor(box.height / cell.height),
  })
}
