import type { ITerminalOptions } from '@xterm/headless'

/**
 * Options that change how output is parsed, so a mirror and its viewers must agree on them.
 * They must also share a scrollback length, and load addon-unicode11 with version '11' active.
 */
export const SHARED_TERMINAL_OPTIONS = {
  allowProposedApi: true,
  // A viewer with `colorSchemeQuery` on would report theme changes, which is the host's job.
  vtExtensions: { kittyKeyboard: true, colorSchemeQuery: false },
  windowOptions: { getWinSizePixels: true, getCellSizePixels: true, getWinSizeChars: true },
} satisfies ITerminalOptions
