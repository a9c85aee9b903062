/** Scroll, insert and delete lines: xterm loops once per count, up to 2³¹ times. */
const COUNTED_IN_ROWS = 'ST^LM'
/** Repeat, and tab. */
const COUNTED_IN_COLUMNS = 'bIZ'

export interface SizedTerminal {
  readonly cols: number
  readonly rows: number
}

/** The public parser hands its handlers a copy of the parameters; this one does not. */
interface WithCore {
  _core: {
    registerCsiHandler(
      id: { final: string },
      handler: (parameters: { params: Int32Array }) => boolean,
    ): unknown
  }
}

/** A few stray bytes would otherwise stall the window, and the worker that all panes share. */
export function capCounts(terminal: SizedTerminal): void {
  const { _core: core } = terminal as SizedTerminal & WithCore
  for (const final of COUNTED_IN_ROWS + COUNTED_IN_COLUMNS) {
    core.registerCsiHandler({ final }, ({ params }) => {
      const most = COUNTED_IN_ROWS.includes(final) ? terminal.rows : terminal.cols
      params[0] = Math.min(params[0] ?? 0, most)
      return false
    })
  }
}
