// What processes use, from Linux's /proc.
import { readdirSync } from 'node:fs'
import { textOf } from './files'

export function counter(pid: number, file: string, name: string): number {
  try {
    const text = textOf(`/proc/${pid}/${file}`)
    return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0)
  } catch {
    // It ended while it was being read.
    return 0
  }
}

/** Proportional set size, in MiB: a shared page counts once across the processes that share it. */
export function memoryOf(...pids: number[]): number {
  return pids.reduce((sum, pid) => sum + counter(pid, 'smaps_rollup', 'Pss'), 0) / 1024
}

export const peakMemoryOf = (pid: number): number => counter(pid, 'status', 'VmHWM') / 1024

export const descriptorsOf = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length

/** Of all its threads. */
export function processorMsOf(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`)
  const nanoseconds = threads.map((id) => textOf(`/proc/${pid}/task/${id}/schedstat`).split(' ')[0])
  return nanoseconds.reduce((sum, value) => sum + Number(value), 0) / 1e6
}

/** To the nearest clock tick, which is 10 ms. */
export function processorMsWithEndedChildren(pid: number): number {
  const afterName = textOf(`/proc/${pid}/stat`).split(') ').at(-1).split(' ')
  return afterName.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * 10, 0)
}
