// Words node-pty's failures. On Linux it names only the call; on macOS it adds the system's reason.

const EXHAUSTED =
  'the system is out of PTYs, open files or processes. Close some panes, or raise its limit.'

/** On macOS the program that `posix_spawn` starts is node-pty's helper, never the pane's own. */
const CAUSES: [RegExp, string][] = [
  [/Argument list too long/, 'the command and its variables are longer than the system allows.'],
  [
    /^posix_spawn failed: No such file/,
    "node-pty's spawn-helper is missing, as when Reprise is moved or updated while it runs. Start Reprise again.",
  ],
  [
    /^posix_spawn failed: (Permission denied|Operation not permitted)/,
    "node-pty's spawn-helper may not be run: it has lost its execute permission, or macOS blocks it. Install Reprise again.",
  ],
  [
    /^posix_spawn failed: (Bad CPU type|Bad executable|Malformed Mach-o|Exec format)/i,
    "node-pty's spawn-helper is damaged, or built for another processor. Install Reprise again.",
  ],
  [/^forkpty|^posix_openpt|Too many open files|temporarily unavailable|allocate memory/, EXHAUSTED],
]

export function describePtyFailure(message: string): string {
  const [, cause = message] = CAUSES.find(([pattern]) => pattern.test(message)) ?? []
  return `No terminal could be opened: ${cause}`
}
