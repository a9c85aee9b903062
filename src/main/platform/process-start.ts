import { uptime } from 'node:os'
import type { ProcessIdentity } from './process-table'

/** Linux gives a start in hundredths of a second since the boot. */
const MS_PER_TICK = 10

/** In epoch milliseconds. On macOS it is rounded down to a second, and on Windows it is not known. */
export function startTimeOf({ started }: ProcessIdentity): number | null {
  if (process.platform === 'win32') return null
  if (process.platform !== 'linux') return Date.parse(started)
  return Date.now() - uptime() * 1000 + Number(started) * MS_PER_TICK
}
