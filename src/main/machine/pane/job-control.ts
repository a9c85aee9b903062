import { setTimeout as delay } from 'node:timers/promises'
import { processControl, processTable, processTree } from '../../platform/processes'
import type { LivePane } from './live-pane'

/** Ctrl+Z as a byte, in the kitty keyboard protocol, and under modifyOtherKeys. */
const SUSPEND_KEY = /\x1a|\x1b\[122(:\d*)*;(5|69|133|197)(:1)?u|\x1b\[27;5;122~/

/** The program needs a moment to act on the key, and more on a busy machine. */
const WAKE_DELAYS_MS = [200, 600, 2000]

/**
 * A program that the host started has no shell above it to type `fg` into. On Ctrl+Z it gives the
 * terminal back and waits for SIGCONT, even when the kernel declines to stop it; so it gets one.
 */
export async function undoSuspend(pane: LivePane, keys: Uint8Array): Promise<void> {
  const { child } = pane
  if (!processControl.hasSignals || !child) return
  // After `exec`, what was the shell is the agent.
  if (child.role === 'shell' && pane.agent?.pid !== child.pid) return
  if (!SUSPEND_KEY.test(Buffer.from(keys).toString('latin1'))) return
  for (const wait of WAKE_DELAYS_MS) {
    await delay(wait)
    if (pane.child?.pid !== child.pid) return
    // Other groups are the jobs of a shell that the program runs, which has `fg`.
    const tree = processTree(await processTable.list(), child.pid)
    await processControl.wake(tree.filter(({ group }) => group === child.pid))
  }
}
