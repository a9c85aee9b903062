import { constants, setPriority } from 'node:os'

/** Lets keystrokes and output go first. Only on Linux does a thread have a priority of its own. */
export function lowerThreadPriority(): void {
  if (process.platform !== 'linux') return
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL)
  } catch {
    // It is lower already.
  }
}
