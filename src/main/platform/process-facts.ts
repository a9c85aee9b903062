// Facts that tie a file to a process: when the process started, and which terminal it has.
import { uptime } from 'node:os'
import { type ProcessIdentity, processTable } from './processes'

/** Linux counts a start in ticks since the boot, and gives programs 100 ticks a second. */
const MS_PER_TICK = 10
const TERMINAL = /^\/dev\/(pts\/\d+|tty\w+)$/

/** In epoch milliseconds. NaN, which no time is later than, where the system does not tell. */
export function startDateOf({ started }: ProcessIdentity): number {
  if (process.platform !== 'linux') return Date.parse(started)
  return Date.now() - uptime() * 1000 + Number(started) * MS_PER_TICK
}

/** The terminal device of each descriptor that has one. Standard input's comes first. */
export async function terminalsOf(pid: number): Promise<string[]> {
  return (await processTable.openFiles(pid)).filter((file) => TERMINAL.test(file))
}
