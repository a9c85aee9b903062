import type { ChildProcess } from 'node:child_process'
import { sendSignal } from './processes'

/** Kills a child that was spawned `detached`, with whatever a wrapper such as `npx` started. */
export function killGroup(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
  // Windows has no groups. There, the rest end when their standard input does.
  sendSignal(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL')
  child.stdin?.destroy()
}
