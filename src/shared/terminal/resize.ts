import type { TerminalSize } from '../protocol/messages'

export interface ResizableTerminal {
  resize(cols: number, rows: number): void
}

interface WithBuffers {
  _core?: { buffers?: { alt: { lines: { length: number }; clear(): void } } }
}

/**
 * When xterm loses rows, a hidden alternate screen keeps its old capacity and later scrolls lines
 * into it. Terminals that were resized along different paths would then disagree.
 */
export function resizeTerminal(terminal: ResizableTerminal, { cols, rows }: TerminalSize): void {
  terminal.resize(cols, rows)
  const alternate = (terminal as WithBuffers)._core?.buffers?.alt
  if (alternate?.lines.length === 0) alternate.clear()
}
