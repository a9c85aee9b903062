import type { ChildProcess } from 'node:child_process'
import { sendSignal } from './posix/signals'

/** Signals a child that was spawned `detached`, with whatever a wrapper such as `npx` started. */
export function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  // Until Node has seen the exit, the pid cannot be another's.
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
  if (process.platform === 'win32') child.kill(signal)
  else sendSignal(-child.pid, signal)
}

export function killGroup(child: ChildProcess): void {
  signalGroup(child, 'SIGKILL')
  // Windows has no groups. There, the rest end when their standard input does.
  child.stdin?.destroy()
}
