import type { IFunctionIdentifier, IParser } from '@xterm/headless'

/** The part of a terminal that @xterm/xterm and @xterm/headless have in common. */
interface ParsingTerminal {
  parser: Pick<IParser, 'registerCsiHandler' | 'registerDcsHandler' | 'registerOscHandler'>
}

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'n' }, // status, cursor position
  { prefix: '?', final: 'n' }, // cursor position, colour scheme
  { final: 'c' }, // primary device attributes
  { prefix: '>', final: 'c' }, // secondary device attributes
  { prefix: '>', final: 'q' }, // name and version
  { intermediates: '$', final: 'p' }, // a mode
  { prefix: '?', intermediates: '$', final: 'p' }, // a private mode
  { prefix: '?', final: 'u' }, // kitty keyboard flags
  { final: 't' }, // sizes: the only window operations that are enabled
]

const COLOUR_COMMANDS = [4, 10, 11, 12]

/**
 * Keeps a viewer from answering queries, which the mirror does. It works in the parser because
 * replies cannot be told from keys afterwards: Shift+F3 looks like a cursor report.
 */
export function silenceQueries(terminal: ParsingTerminal): void {
  const { parser } = terminal
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true)
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
  for (const command of COLOUR_COMMANDS) {
    parser.registerOscHandler(command, (data) => data.split(';').includes('?'))
  }
  silenceFocusOnEnable(terminal)
}

/**
 * In a page, xterm answers `CSI ?1004h` with a focus report, and every snapshot replays that
 * sequence. No public API turns it off. Real focus changes take another path and still pass.
 */
function silenceFocusOnEnable(terminal: object): void {
  const core = (terminal as { _core?: { _reportFocus?: () => void } })._core
  if (core?._reportFocus) core._reportFocus = () => {}
}
