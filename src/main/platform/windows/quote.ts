// Windows gives a program one line, not words, and cmd and PowerShell each read a line their own way.

/** Backslashes are literal, except before a quote, such as the one that will close the word. */
function doubleBackslashes(word: string): string {
  return word.replace(/\\+(?="|$)/g, '$&$&')
}

/** For the line that a program splits, with no shell between. */
export function quoteForProgram(word: string): string {
  return /^[^\s"]+$/.test(word) ? word : `"${doubleBackslashes(word).replaceAll('"', '\\"')}"`
}

/**
 * For a line that cmd passes on. A quote is doubled, so that cmd never finds itself outside quotes.
 * It does not stop `%NAME%`, nor carry a new line.
 */
export function quoteForCmd(word: string): string {
  return /^[\w.:\\/@+-]+$/.test(word) ? word : `"${doubleBackslashes(word).replaceAll('"', '""')}"`
}

/** PowerShell takes curly quotes for straight ones, and splits a bare `-a.b` or `-a:b`. */
export function quoteForPowerShell(word: string): string {
  const isPlain = /^([a-z_\\/][\w.:\\/=-]*|-[\w-]*[a-z][\w-]*|--[\w.:\\/=-]+|[1-9]\d*)$/i.test(word)
  return isPlain ? word : `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`
}

/** In `cmd /c ""a b.cmd" c"` the outer quotes are cmd's, and would garble the words within. */
export function withoutCmdQuotes(line: string): string {
  return line.replace(
    /^((?:"[^"]*cmd\.exe"|\S*cmd(?:\.exe)?)(?: +\/\S+)* +\/c +)"(".*)"$/is,
    '$1$2',
  )
}
