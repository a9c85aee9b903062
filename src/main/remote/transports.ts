import { WSL_SCHEME } from '../../shared/protocol/remote'
import { SSH_SHARES_CONNECTIONS } from '../platform/ssh'
import { sshTransport } from './ssh/transport'
import type { Transport } from './transport'
import { wslTransport } from './wsl/transport'

const ssh = sshTransport(SSH_SHARES_CONNECTIONS)

/** The destination alone decides, so a stored remote needs no field for its transport. */
export function transportFor(destination: string): Transport {
  return destination.trim().startsWith(WSL_SCHEME) ? wslTransport : ssh
}
