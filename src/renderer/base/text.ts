export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function withTilde(path: string, home: string): string {
  const isInside = path.startsWith(home) && /^([/\\]|$)/.test(path.slice(home.length))
  return isInside ? `~${path.slice(home.length)}` : path
}

/** For reading only; it is never run. */
export function commandLine(argv: string[]): string {
  return argv
    .map((word) => (/^[\w@%+=:,./~-]+$/.test(word) ? word : JSON.stringify(word)))
    .join(' ')
}
