import type { IParser } from '@xterm/headless'

/** Repeat, scroll, insert and delete lines, tab: xterm loops once per count, up to 2³¹ times. */
const COUNTED_COMMANDS = 'bST^LMIZ'
/** Far beyond any screen, and above the 9999 that programs write for "all". */
const MAX_COUNT = 10_000

export interface CsiTerminal {
  parser: Pick<IParser, 'registerCsiHandler'>
}

/** A few stray bytes would otherwise stall the window, and the worker that all panes share. */
export function ignoreHugeCounts({ parser }: CsiTerminal): void {
  for (const final of COUNTED_COMMANDS) {
    parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_COUNT)
  }
}
