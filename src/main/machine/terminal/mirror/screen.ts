// The rows in view, as an agent's descriptor reads them.
import type { IBufferLine, Terminal } from '@xterm/headless'
import type { Screen } from '../../../agents/input-contract'

function withoutFaintText(line: IBufferLine, columns: number): string {
  let text = ''
  for (let column = 0; column < columns; column++) {
    const cell = line.getCell(column)
    if (cell?.getWidth()) text += (!cell.isDim() && !cell.isItalic() && cell.getChars()) || ' '
  }
  return text.trimEnd()
}

export function screenOf(terminal: Terminal): Screen {
  const { active } = terminal.buffer
  const lines = Array.from({ length: terminal.rows }, (_, row) =>
    active.getLine(active.baseY + row),
  )
  return {
    rows: lines.map((line) => line?.translateToString(true, 0, terminal.cols).trimEnd() ?? ''),
    strongRows: lines.map((line) => (line ? withoutFaintText(line, terminal.cols) : '')),
    cursor: {
      row: active.cursorY,
      column: active.cursorX,
      isVisible: terminal.modes.showCursor,
    },
    takesPaste: terminal.modes.bracketedPasteMode,
  }
}
