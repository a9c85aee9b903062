// A way to reach `sh` on a remote. Installing, the handshake and all that follows are the same.
import { type Link, LinkError, type LinkRequest } from './link-contract'
import type { ShellExit, ShellSession } from './shell/session'

export interface Connection extends Pick<Link, 'forward' | 'localPortFor'> {
  /** When it ends, so does everything else. */
  session: ShellSession
  /** Settles once the far end's `sh` is ready for the installer. */
  reachShell(): Promise<void>
  /** Settles once `session` has ended and nothing is left of the connection. */
  released: Promise<void>
  /** What to tell the user of a link that has ended. */
  lastWords(exit: ShellExit): string
}

export interface Transport {
  /** Throws a HostError that says what is wrong with the destination. */
  check(address: Pick<LinkRequest, 'destination' | 'sshArgs'>): void
  /** Shown until the far end's `sh` runs. */
  openingLabel: string
  connect(request: LinkRequest): Promise<Connection>
  /** A window that the remote opens is seen on this machine. */
  sharesScreen: boolean
  /** Why the remote's agents may stop when the link ends; null where they run on. */
  idleWarning: string | null
}

export function cancelled(): LinkError {
  return new LinkError('lasting', 'Connecting was cancelled.')
}
