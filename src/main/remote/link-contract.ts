// What the rest of the host knows of a link, whichever transport carries it.
import type { ClientChannel } from '../../shared/protocol/client'
import type { Progress, SshPrompt } from '../../shared/protocol/remote'

export interface LinkRequest {
  /** An alias, `host`, `user@host` or `user@host:port`; or `wsl://` and a distribution. */
  destination: string
  sshArgs: string[]
  /** The user's login environment, in which `ssh` or `wsl.exe` is found and run. */
  env: Record<string, string>
  /** The host bundle to install. */
  bundleDir: string
  /** Where downloaded builds of Node are kept. */
  cacheDir: string
  /** Short and owner-only, for sockets. */
  runtimeDir: string
  nodeMirror: string
  /** Null cancels. `signal` aborts when ssh no longer wants the answer. */
  ask(prompt: Pick<SshPrompt, 'kind' | 'text'>, signal: AbortSignal): Promise<string | null>
  progress(progress: Progress): void
  /** Abandons the attempt, and ends its process. */
  signal: AbortSignal
}

export interface Link {
  /** To the remote's host. Closing it ends the link's process at once, even over a frozen network. */
  channel: ClientChannel
  /** Settles with that process's last words when the link has ended. */
  ended: Promise<string>
  /** On `performance.now()`: when any byte last arrived, be it only part of a message. */
  lastHeardAt(): number
  /** The local port to give `forward`: the wanted one, where that can be had. */
  localPortFor(wanted: number): Promise<number>
  /** Listens on 127.0.0.1 until closed or until the link ends. Rejects if the port is taken. */
  forward(localPort: number, remotePort: number): Promise<{ close(): Promise<void> }>
}

/** Its message is for the user: the cause, and the way out. */
export class LinkError extends Error {
  constructor(
    /** `passing` failures are tried again; `lasting` ones wait for the user. */
    readonly kind: 'passing' | 'lasting',
    message: string,
  ) {
    super(message)
  }
}
