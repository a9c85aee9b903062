// Paths in a pane's output, such as `src/app.ts:12:5`, open in the user's editor.
import type { IBufferCellPosition, ILink, ILinkProvider, Terminal } from '@xterm/xterm'
import type { PaneId } from '../../shared/protocol/pane'
import { askHost } from '../host/connection'
import { openFile } from './open-file'
import { pathsIn } from './paths-in-text'

const MAX_WRAPPED_ROWS = 8
const MAX_PATHS = 50

/** The whole line that a row is part of, with the cell of each character. */
function lineAt(
  { buffer: { active }, cols }: Terminal,
  row: number,
): { text: string; cells: IBufferCellPosition[] } {
  let first = row
  while (first > row - MAX_WRAPPED_ROWS && active.getLine(first)?.isWrapped) first--
  const line = { text: '', cells: [] as IBufferCellPosition[] }
  for (
    let y = first;
    y === first || (y < row + MAX_WRAPPED_ROWS && active.getLine(y)?.isWrapped);
    y++
  ) {
    for (let x = 0; x < cols; x++) {
      const cell = active.getLine(y)?.getCell(x)
      const characters = cell?.getWidth() ? cell.getChars() || ' ' : ''
      line.text += characters
      for (let count = 0; count < characters.length; count++)
        line.cells.push({ x: x + 1, y: y + 1 })
    }
  }
  return line
}

export function isLinkClick(event: MouseEvent): boolean {
  return event.ctrlKey || event.metaKey
}

export function fileLinks(terminal: Terminal, pane: PaneId): ILinkProvider {
  const find = async (row: number): Promise<ILink[]> => {
    const { text, cells } = lineAt(terminal, row - 1)
    const found = pathsIn(text).slice(0, MAX_PATHS)
    if (found.length === 0) return []
    const exists = await askHost('file.locate', { pane, paths: found.map(({ path }) => path) })
    return found.flatMap(({ start, end, ...place }, at): ILink | [] => {
      const [from, to] = [cells[start], cells[end - 1]]
      if (exists[at] !== true || !from || !to) return []
      return {
        text: text.slice(start, end),
        range: { start: from, end: to },
        activate: (event) => void (isLinkClick(event) && openFile(pane, place)),
      }
    })
  }
  return { provideLinks: (row, provide) => void find(row).then(provide, () => provide(undefined)) }
}
