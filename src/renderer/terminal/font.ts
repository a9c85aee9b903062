import type { TerminalSize } from '../../shared/protocol'
import type { Appearance } from '../../shared/state'

const BUNDLED_FONT = '"JetBrains Mono Variable"'
export const SCROLLBAR_WIDTH = 8

export function fontFamilyOf({ fontFamily }: Appearance): string {
  const chosen = fontFamily ? [JSON.stringify(fontFamily)] : []
  return [...chosen, BUNDLED_FONT, 'monospace'].join(', ')
}

/** A terminal measures its cells once, so the font must be there before the first one opens. */
export async function loadTerminalFont(): Promise<void> {
  const faces = [`1em ${BUNDLED_FONT}`, `italic 1em ${BUNDLED_FONT}`]
  await Promise.allSettled(faces.map((face) => document.fonts.load(face)))
}

/** Within what the host accepts. */
export function clampSize({ cols, rows }: TerminalSize): TerminalSize {
  return { cols: Math.min(1000, Math.max(2, cols)), rows: Math.min(500, Math.max(1, rows)) }
}

/** The size that a terminal would have in a box, so that a program starts at its final size. */
export function sizeForBox(
  width: number,
  height: number,
  look: Appearance,
): TerminalSize | undefined {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d')
  if (!canvas) return undefined
  canvas.font = `${look.fontSize}px ${fontFamilyOf(look)}`
  const cell = canvas.measureText('W')
  return clampSize({
    cols: Math.floor((width - SCROLLBAR_WIDTH) / cell.width),
    rows: Math.floor(height / (cell.fontBoundingBoxAscent + cell.fontBoundingBoxDescent)),
  })
}
