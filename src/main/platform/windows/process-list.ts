// Every process, from one system call.
import { ProcessLookError } from '../contract/processes'
import { call } from './system-calls'

const SYSTEM_TIME_OF_DAY = 3
const SYSTEM_PROCESSES = 5
const BUFFER_TOO_SMALL = 0xc0000004
/** Offsets in SYSTEM_PROCESS_INFORMATION. */
const AT = { next: 0, threads: 4, created: 0x20, pid: 0x50, parent: 0x58 }
/** Windows counts time in tenths of a microsecond since 1601. */
const TICKS_PER_MS = 10_000n
const TICKS_TO_1970 = 116_444_736_000_000_000n

export interface ListedProcess {
  pid: number
  parent: number
  started: string
}

export function dateOfTicks(ticks: string): number {
  return Number((BigInt(ticks) - TICKS_TO_1970) / TICKS_PER_MS)
}

/** Leaves out the idle process, whose pid is 0, and those that have ended but are still referred to. */
function processesIn(table: Buffer): ListedProcess[] {
  const processes: ListedProcess[] = []
  for (let at = 0, next = 1; next > 0; at += next) {
    next = table.readUInt32LE(at + AT.next)
    const pid = table.readUInt32LE(at + AT.pid)
    if (pid === 0 || table.readUInt32LE(at + AT.threads) === 0) continue
    const started = String(table.readBigUInt64LE(at + AT.created))
    processes.push({ pid, parent: table.readUInt32LE(at + AT.parent), started })
  }
  return processes
}

let table = Buffer.alloc(0)

function requireSuccess(status: number): void {
  if (status !== 0) throw new ProcessLookError(`Windows answered 0x${status.toString(16)}.`)
}

export function listProcesses(): ListedProcess[] {
  const needed = Buffer.alloc(4)
  const ask = (): number =>
    call('NtQuerySystemInformation', SYSTEM_PROCESSES, table, table.length, needed)
  let status = table.length > 0 ? ask() : BUFFER_TOO_SMALL
  while (status === BUFFER_TOO_SMALL) {
    table = Buffer.alloc(Math.max(2 * needed.readUInt32LE(), 2 * table.length, 256 * 1024))
    status = ask()
  }
  requireSuccess(status)
  return processesIn(table)
}

/** Setting the clock moves the boot's time, by a bias that Windows also gives. */
export function bootTime(): string {
  const times = Buffer.alloc(48)
  requireSuccess(call('NtQuerySystemInformation', SYSTEM_TIME_OF_DAY, times, times.length, null))
  return String(times.readBigInt64LE(0) - times.readBigInt64LE(32))
}
