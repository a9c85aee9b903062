// What differs from host to host, for this machine and remotes alike.
import { type Capability, lacksCapability } from '../../shared/protocol/capabilities'
import type { RemoteInfo } from '../../shared/protocol/remote'
import { type AgentInfo, type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { withTilde } from '../base/text'

/** One value, since a selector that made a new list each time would never settle. */
const NO_AGENTS: AgentInfo[] = []

export function remoteNamed(state: HostState, host: string): RemoteInfo | undefined {
  return state.remotes.find(({ name }) => name === host)
}

export function agentsOn(state: HostState, host: string): AgentInfo[] {
  return host === LOCAL_HOST ? state.agents : (remoteNamed(state, host)?.agents ?? NO_AGENTS)
}

export function needsConsent(state: HostState, host: string, agent: string | null): boolean {
  return agentsOn(state, host).some(({ id, hooks }) => id === agent && hooks === 'not-installed')
}

export function isReachable(state: HostState, host: string): boolean {
  return host === LOCAL_HOST || remoteNamed(state, host)?.state === 'connected'
}

/** Why a remote is too old for something. Null when it is not, or has never answered. */
export function whyUnavailable(state: HostState, host: string, needed: Capability): string | null {
  const listed = remoteNamed(state, host)?.info?.capabilities
  return listed ? lacksCapability(host, listed, needed) : null
}

interface Place {
  host: string
  cwd: string
}

/** With `~` for the home folder of its own host. */
export function shortFolder(state: HostState, { host, cwd }: Place): string {
  const info = host === LOCAL_HOST ? state.info : remoteNamed(state, host)?.info
  return info ? withTilde(cwd, info.home) : cwd
}

/** As scp would write it, for where nothing else names the host. */
export function folderWithHost(state: HostState, place: Place): string {
  const folder = shortFolder(state, place)
  return place.host === LOCAL_HOST ? folder : `${place.host}:${folder}`
}

/** Words to follow a phrase. Empty for this machine, which goes without saying. */
export function onHost(host: string): string {
  return host === LOCAL_HOST ? '' : ` on ${host}`
}
