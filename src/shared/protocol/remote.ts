import type { AgentInfo, HostInfo } from './state'

export type LinkState =
  /** Includes signing in and installing; see `progress`. */
  | 'connecting'
  | 'connected'
  /** Nothing has been heard for a few seconds. Keys are dropped until something is. */
  | 'stalled'
  /** Its host is making a planned stop, to be replaced. */
  | 'updating'
  /** It is tried again at `retryAt`. */
  | 'offline'
  /** Not tried again until the user asks: cancelled, refused, unsupported, or disconnected. */
  | 'stopped'

export interface Progress {
  label: string
  /** From 0 to 1, where the work can be measured. */
  fraction: number | null
}

/** What keeps a host's agents up when nobody is connected. */
export interface HostSetup {
  /** `reprise` is on the user's PATH there. */
  command: boolean
  /** The user service that restores at boot. */
  service: 'installed' | 'absent' | 'unsupported'
  /** How a logout or a reboot would leave agents down, each with its fix. */
  warnings: string[]
}

export interface PortForward {
  remotePort: number
  /** The same number where that was free. */
  localPort: number
}

export interface RemoteInfo {
  name: string
  destination: string
  state: LinkState
  /** Why it is not connected, in ssh's words where they are the reason. */
  message: string | null
  progress: Progress | null
  /** In epoch milliseconds. */
  retryAt: number | null
  roundTripMs: number | null
  /** From the last handshake that succeeded; null before the first. */
  info: HostInfo | null
  /** Capabilities that this build has and that host lacks. Empty until a handshake says so. */
  missingCapabilities: string[]
  /** Why `remote.update` cannot be used now; null when it can. */
  updateRefusal: string | null
  agents: AgentInfo[]
  setup: HostSetup | null
  forwards: PortForward[]
}

/** A question from ssh. The answer goes to ssh alone. */
export interface SshPrompt {
  id: string
  host: string
  /** `notice` needs no answer, as for touching a security key, and goes by itself. */
  kind: 'secret' | 'confirm' | 'notice'
  text: string
}

export interface SshCandidate {
  alias: string
  /** `user@hostname:port`, as far as the config says. */
  detail: string
}
