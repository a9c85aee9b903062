// What to ask `lsof`, and how to read its answer.

const ESCAPED: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' }

/** No warnings, no look-ups of hosts or ports, and a line for each descriptor and each name. */
export function lsofArguments(pid: number): string[] {
  return ['-w', '-n', '-P', '-F', 'fn', '-p', String(pid)]
}

/** `^A` for a control character is left as it is: a name may hold those very two characters. */
function unescaped(name: string): string {
  return name.replace(/((?:\\x[\da-f]{2})+)|\\([bfnrt\\])/g, (all, bytes?: string, letter = '') =>
    bytes ? Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString() : (ESCAPED[letter] ?? all),
  )
}

/** The paths of numbered descriptors, in order. The program, its libraries and its folder have no number. */
export function parseLsof(output: string): string[] {
  return [...output.matchAll(/^f\d+\nn(\/[^\n]*)/gm)].map(([, name = '']) => unescaped(name))
}

/** The listening TCP sockets of these processes, with a line for each process and each address. */
export function listenerArguments(pids: number[]): string[] {
  return ['-w', '-n', '-P', '-F', 'pn', '-a', '-iTCP', '-sTCP:LISTEN', '-p', pids.join()]
}

export function parseListeners(output: string): Map<number, number[]> {
  const portsIn = (lines: string): number[] =>
    [...lines.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port))
  return new Map(
    output
      .split(/^p/m)
      .slice(1)
      .map((lines) => [Number.parseInt(lines, 10), portsIn(lines)]),
  )
}
