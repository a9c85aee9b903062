// Ends processes on a system with no signals.
import { setTimeout as delay } from 'node:timers/promises'
import type { EndingTerminal, ProcessControl, ProcessIdentity } from '../contract/processes'
import { ACCESS, startOf, withProcess } from './process-details'
import { windowsProcesses } from './processes'
import { call } from './system-calls'

/** An agent takes one Ctrl+C to end its turn, one to clear its input, and two close together to quit. */
const INTERRUPTS = 4
const INTERRUPT_GAP_MS = 300

async function interrupt(target: ProcessIdentity, terminal: EndingTerminal): Promise<void> {
  for (let sent = 0; sent < INTERRUPTS; sent++) {
    if ((await windowsProcesses.snapshot().get(target.pid))?.started !== target.started) return
    terminal.type('\x03')
    await delay(INTERRUPT_GAP_MS)
  }
}

export const windowsControl: ProcessControl = {
  hasSignals: false,
  async askToStop(target, _signal, terminal) {
    if (terminal) await interrupt(target, terminal)
    return terminal !== null
  },
  // Closing the console tells every program that is attached to it.
  hangUp: async (_processes, terminal) => terminal?.hangUp(),
  wake: async () => {},
  async kill(processes) {
    for (const { pid, started } of processes) {
      withProcess(pid, ACCESS.terminate, (handle) => {
        if (startOf(handle) === started) call('TerminateProcess', handle, 1)
      })
    }
  },
}
