// Reads the way ssh ended: whether trying again can help, and what to tell the user.
import { LinkError } from '../link-contract'
import type { ShellExit } from '../shell/session'

type SshExit = Pick<ShellExit, 'status' | 'stderr'>

/** ssh's status for its own failures. Any other comes from the remote command. */
const SSH_FAILED = 255
const SHOWN_LINES = 4

const HOST_KEY_REFUSED = /^Host key verification failed\./m
// Anchored to ssh's own forms, since a banner or a start-up file may say "Permission denied" too.
const LASTING = [
  /^(\S+: )?Permission denied \([\w,@.-]*\)\.$/m,
  /^Received disconnect from .*: (Too many authentication failures|.*[Aa]uthentication fail)/m,
  /^Unable to negotiate with /m,
  /^Bad owner or permissions on /m,
  /^Can't open user config file /m,
  /: terminating, \d+ bad configuration options$/m,
  /^command-line:? line \d+: /m,
  /^(usage: ssh |Bad (port|stdio|local|remote|dynamic) )/m,
  /^(hostname|remote username) contains invalid characters/m,
  /^(exec|shell) request failed on channel /m,
]

/** ssh's lines that mean something to the user. */
export function linesOf(stderr: string): string[] {
  return stderr
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[^@]/.test(line) && !/^(Warning: Permanently added|debug\d: )/.test(line))
}

export function lastWords({ status, stderr }: SshExit): string {
  const words = linesOf(stderr).slice(-SHOWN_LINES).join('\n')
  return words || `The connection ended${status ? ` with status ${status}` : ''}.`
}

/** @param reachedShell whether the remote had run `sh` */
export function explainExit(exit: SshExit, reachedShell: boolean): LinkError {
  const words = lastWords(exit)
  if (exit.status === null) return new LinkError('passing', words)
  if (exit.status !== SSH_FAILED) {
    const cause = reachedShell
      ? 'The host could not be started there.'
      : 'The remote did not run /bin/sh. Reprise needs Linux or macOS, and an account that may run commands.'
    return new LinkError('lasting', `${cause}\n${words}`)
  }
  if (reachedShell) return new LinkError('passing', words)
  if (HOST_KEY_REFUSED.test(exit.stderr)) {
    // The whole warning: it has the new fingerprint, and the line to remove if that is right.
    const lines = linesOf(exit.stderr).map((line) => line.replace(/^@\s+|\s+@$/g, ''))
    const warning = lines.findIndex((line) => line.startsWith('WARNING: '))
    return new LinkError('lasting', warning === -1 ? words : lines.slice(warning).join('\n'))
  }
  const isLasting = LASTING.some((pattern) => pattern.test(exit.stderr))
  return new LinkError(isLasting ? 'lasting' : 'passing', words)
}
