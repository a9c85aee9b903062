// The process table, read from /proc on Linux, `ps` on macOS and CIM on Windows.

import type { ProcessIdentity, ProcessInfo, ProcessTable } from './process-table'
import { linuxProcesses } from './processes-linux'
import { macProcesses } from './processes-mac'
import { windowsProcesses } from './processes-windows'

export type { ProcessIdentity, ProcessInfo }

function tableForThisSystem(): ProcessTable {
  if (process.platform === 'linux') return linuxProcesses
  return process.platform === 'win32' ? windowsProcesses : macProcesses
}

export const processTable: ProcessTable = tableForThisSystem()

/** The process and its descendants, parents first. Empty when it is not in the list. */
export function processTree(processes: ProcessInfo[], pid: number): ProcessInfo[] {
  const children = Map.groupBy(processes, (entry) => entry.parent)
  const tree = new Set(processes.filter((entry) => entry.pid === pid))
  for (const entry of tree) for (const child of children.get(entry.pid) ?? []) tree.add(child)
  return [...tree]
}

/** The process, its parent, and so on upwards. */
export async function ancestryOf(pid: number): Promise<ProcessInfo[]> {
  const chain: ProcessInfo[] = []
  let entry = await processTable.get(pid)
  while (entry && !chain.some((known) => known.pid === entry?.pid)) {
    chain.push(entry)
    entry = entry.parent > 1 ? await processTable.get(entry.parent) : null
  }
  return chain
}

export async function isRunning(identity: ProcessIdentity): Promise<boolean> {
  return (await processTable.get(identity.pid))?.started === identity.started
}

/** A negative pid names a process group. A process that has already gone is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {}
}
