import type { TerminalSize } from '../protocol/messages'

export const LARGEST_SIZE: TerminalSize = { cols: 1000, rows: 500 }

/** Within what the host accepts. */
export function clampSize({ cols, rows }: TerminalSize): TerminalSize {
  return {
    cols: Math.min(LARGEST_SIZE.cols, Math.max(2, cols)),
    rows: Math.min(LARGEST_SIZE.rows, Math.max(1, rows)),
  }
}
