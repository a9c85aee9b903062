import type { IBuffer, IBufferCell, Terminal } from '@xterm/headless'
import { type Attributes, coreOf } from '../mirror/xterm'

const UNDERLINE = 0x10000000

function describeCell(cell: IBufferCell): string {
  const background = cell.isBgDefault() ? '' : `/${cell.getBgColorMode()}:${cell.getBgColor()}`
  // A link reports itself as a dashed underline, whatever the cell's own style is.
  const underline = Math.max(1, ((cell as unknown as Attributes).extended._ext >> 26) & 7)
  const style = [
    !cell.isFgDefault() && `${cell.getFgColorMode()}:${cell.getFgColor()}`,
    cell.isBold() && 'bold',
    cell.isDim() && 'dim',
    cell.isItalic() && 'italic',
    cell.isBlink() && 'blink',
    cell.isInverse() && 'inverse',
    cell.isInvisible() && 'invisible',
    cell.isStrikethrough() && 'struck',
    cell.isOverline() && 'overline',
    (cell as unknown as Attributes).fg & UNDERLINE &&
      `underline${underline}:${cell.getUnderlineColor()}`,
  ].filter(Boolean)
  // An empty cell is compared by its background alone, and equals a plain space.
  if (cell.getChars() === '') return ` ${background}`
  return `${cell.getChars()}${background}${style.length > 0 ? `(${style})` : ''}`
}

function describeRows(terminal: Terminal, buffer: IBuffer): string[] {
  return Array.from({ length: buffer.length }, (_, row) => {
    const line = buffer.getLine(row)
    const cells: string[] = []
    for (let x = 0; x < terminal.cols; x++) {
      const cell = line?.getCell(x)
      if (!cell) break
      cells.push(describeCell(cell))
      if (cell.getWidth() === 2) x++
    }
    return `${line?.isWrapped ? '↪' : ''}${cells.join('|')}`
  })
}

/** The address behind each character that is part of a link. */
export function linksOf(terminal: Terminal): string[] {
  const { active } = terminal.buffer
  const links: string[] = []
  for (let row = 0; row < active.length; row++) {
    for (let x = 0; x < terminal.cols; x++) {
      const cell = active.getLine(row)?.getCell(x)
      if (!cell?.getChars()) continue
      const { urlId } = (cell as unknown as Attributes).extended
      const link = coreOf(terminal)._oscLinkService.getLinkData(urlId)
      if (link) links.push(`${row},${x} ${link.uri}`)
    }
  }
  return links
}

/** Everything a user or a program could notice of a terminal. */
export function stateOf(terminal: Terminal) {
  const { active, normal } = terminal.buffer
  const { coreService, mouseStateService, buffers } = coreOf(terminal)
  const { cursorStyle, cursorBlink } = coreService.decPrivateModes
  return {
    size: [terminal.cols, terminal.rows],
    screen: active.type,
    normal: describeRows(terminal, normal),
    alternate: active.type === 'alternate' ? describeRows(terminal, active) : [],
    cursor: [active.cursorX, active.cursorY, cursorStyle, cursorBlink],
    region: [buffers.active.scrollTop, buffers.active.scrollBottom],
    modes: { ...terminal.modes, newline: terminal.options.convertEol },
    mouseEncoding: mouseStateService.activeEncoding,
    keyboard: structuredClone(coreService.kittyKeyboard),
  }
}
