// A Codex that is started with no `-c` flag is a client of one daemon, which runs every such
// Codex's turns and holds their sessions' locks. The first client starts it, as its own child.
import { programName } from '../../platform/programs'

export function isSharedDaemon([program = '', command, ...args]: string[]): boolean {
  const isManaged = args.includes('--managed-daemon') || args[0] === 'daemon'
  return programName(program) === 'codex' && command === 'app-server' && isManaged
}
