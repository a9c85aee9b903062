import type { ProcessControl, ProcessIdentity, SystemProcesses } from '../contract/processes'

/** A negative pid names a process group. A process that has already gone is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  // To the kernel, 0 is the caller's own group and -1 is every process.
  if (!Number.isInteger(pid) || Math.abs(pid) <= 1) return
  try {
    process.kill(pid, signal)
  } catch {}
}

export function signalControl(table: SystemProcesses): ProcessControl {
  const send = async (processes: ProcessIdentity[], signal: NodeJS.Signals): Promise<void> => {
    const now = table.snapshot()
    for (const { pid, started } of processes) {
      const entry = pid > 0 ? await now.get(pid) : null
      if (entry?.started !== started) continue
      sendSignal(pid, signal)
      // A process suspended by Ctrl+Z acts on nothing until it is continued.
      if (entry.stopped) sendSignal(pid, 'SIGCONT')
    }
  }
  return {
    hasSignals: true,
    askToStop: (target, signal) => send([target], signal).then(() => true),
    hangUp: (processes) => send(processes, 'SIGHUP'),
    wake: (processes) => send(processes, 'SIGCONT'),
    kill: (processes) => send(processes, 'SIGKILL'),
  }
}
