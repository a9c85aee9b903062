import { programName } from '../../platform/programs'
import type { PaneRecord } from '../store/records'

/** Programs behind which an agent is out of the host's sight. */
const GATEWAYS = ['tmux', 'screen', 'zellij', 'ssh', 'mosh', 'mosh-client', 'docker', 'podman']

export function gatewayOf(program: PaneRecord['program']): string | undefined {
  return GATEWAYS.find((name) => name === programName(program?.argv[0] ?? '').replace(/:$/, ''))
}
