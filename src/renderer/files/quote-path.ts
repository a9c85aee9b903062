/** A path as a shell or an agent would take it: as it is, unless it needs quotes. */
export function quotePath(path: string): string {
  const isWindows = /^([a-z]:|\\)\\/i.test(path)
  // PowerShell and Git Bash would run `$(…)` inside double quotes.
  if (isWindows && /[$`]/.test(path)) return `'${path.replace(/['‘’‚‛]/g, '$&$&')}'`
  if (isWindows) return /^[\w:.\\-]+$/.test(path) ? path : `"${path}"`
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(path)) return path
  // Backslashes go outside the quotes too, since fish reads them as escapes inside.
  return `'${path.replace(/['\\]/g, "'\\$&'")}'`
}
