/** Queries that the mirror answers, and the request to read the clipboard, which nobody may. */
const QUERIES = [
  /\x1b\[\??[\d;]*n/, // status, cursor position, colour scheme
  /\x1b\[>?\d*c|\x1b\[>\d*q/, // device attributes, name and version
  /\x1b\[\??[\d;]*\$p|\x1b\[\?u/, // modes, keyboard flags
  /\x1b\[[\d;]*t/, // window operations
  /\x1bP\$q[^\x1b]*\x1b\\/, // settings
  /\x1b\](?:4|1[012]|52|7501);(?:[^\x07\x1b]*;)?\?(?:;[^\x07\x1b]*)?(?:\x07|\x1b\\)/, // colours, clipboard
]
const ANY_QUERY = new RegExp(QUERIES.map(({ source }) => source).join('|'), 'g')

/**
 * For a terminal that is not ours, and would answer each query a second time. A batch of output
 * ends between sequences, so none is cut.
 */
export function withoutQueries(output: Uint8Array): Buffer {
  return Buffer.from(Buffer.from(output).toString('latin1').replace(ANY_QUERY, ''), 'latin1')
}
