// How running OpenSSH differs between systems.
import { type ChildProcess, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { IS_POSIX } from './programs'
import { withoutPtys } from './pty'

/** OpenSSH for Windows has no ControlMaster. */
export const SSH_SHARES_CONNECTIONS = IS_POSIX

export function askpassAddress(privateFolder: string): string {
  return IS_POSIX ? join(privateFolder, 'ask') : `\\\\.\\pipe\\reprise-ask-${randomUUID()}`
}

/** The variables that make ssh run the bundle's `askpass.cjs`. */
export function askpassProgram(bundleDir: string): Record<string, string> {
  const script = join(bundleDir, 'askpass.cjs')
  // Never a batch file: cmd.exe would interpret the question, which the server writes.
  if (!IS_POSIX) {
    return { SSH_ASKPASS: `"${process.execPath}" "${script}"`, ELECTRON_RUN_AS_NODE: '1' }
  }
  return {
    SSH_ASKPASS: join(bundleDir, 'resources', 'remote', 'askpass.sh'),
    REPRISE_ASKPASS_RUNTIME: process.execPath,
    REPRISE_ASKPASS_SCRIPT: script,
  }
}

/**
 * Ends a detached child if this process dies first. The end of its input is not enough for ssh,
 * which stays for a frozen network or a forwarded connection. On Windows, Node's job object does it.
 */
export function endWithThisProcess(child: ChildProcess): void {
  if (!IS_POSIX || !child.pid) return
  const watcher = spawn('/bin/sh', ['-c', 'read -r _ || kill -s KILL -- "-$0"', `${child.pid}`], {
    detached: true,
    stdio: withoutPtys(['pipe', 'ignore', 'ignore']),
  })
  watcher.on('error', () => {})
  watcher.stdin?.on('error', () => {})
  child.once('exit', () => watcher.stdin?.end('\n'))
}
