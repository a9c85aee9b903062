import type { Pty, PtyRequest } from './contract/pty'
import { system } from './this-system'

export { withoutPtys } from './posix/pty'
export type { Pty }

export function openPty(request: PtyRequest): Pty {
  return system.openPty(request)
}
