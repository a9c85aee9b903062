import type { TerminalSize } from '../protocol/messages'
import { LARGEST_SIZE } from '../protocol/terminal-size'

/** Within what the host accepts. */
export function clampSize({ cols, rows }: TerminalSize): TerminalSize {
  return {
    cols: Math.min(LARGEST_SIZE.cols, Math.max(2, cols)),
    rows: Math.min(LARGEST_SIZE.rows, Math.max(1, rows)),
  }
}
