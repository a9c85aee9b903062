// This system's processes, and their families.
import type { ProcessIdentity, ProcessInfo, ProcessSnapshot } from './contract/processes'
import { system } from './this-system'

export type { ProcessIdentity, ProcessInfo, ProcessSnapshot }

/** `list` and `get` each take a fresh look. Take a `snapshot` to ask about several processes. */
export const processTable = {
  ...system.processes,
  list: (): Promise<ProcessInfo[]> => system.processes.snapshot().list(),
  get: (pid: number): Promise<ProcessInfo | null> => system.processes.snapshot().get(pid),
  variable: async (pid: number, name: string): Promise<string | null> =>
    (await system.processes.environment(pid))?.[name] ?? null,
}

export const processControl = system.control

/** A parent's pid may have been reused, and a process that started later is no parent. */
function isParentOf(parent: ProcessInfo, child: ProcessInfo): boolean {
  return parent.pid > 0 && parent.pid === child.parent && parent.startOrder <= child.startOrder
}

/** These processes and their descendants, parents first. */
export function withDescendants(processes: ProcessInfo[], roots: ProcessInfo[]): ProcessInfo[] {
  const children = Map.groupBy(processes, (entry) => entry.parent)
  const tree = new Set(roots)
  for (const entry of tree)
    for (const child of children.get(entry.pid) ?? []) if (isParentOf(entry, child)) tree.add(child)
  return [...tree]
}

/** The process and its descendants, parents first. Empty when it is not in the list. */
export function processTree(processes: ProcessInfo[], pid: number): ProcessInfo[] {
  return withDescendants(
    processes,
    processes.filter((entry) => entry.pid === pid),
  )
}

/** The process, its parent, and so on upwards. */
export async function ancestryOf(
  pid: number,
  snapshot: ProcessSnapshot = processTable.snapshot(),
): Promise<ProcessInfo[]> {
  const chain: ProcessInfo[] = []
  let entry = await snapshot.get(pid)
  while (entry && !chain.includes(entry)) {
    chain.push(entry)
    const parent: ProcessInfo | null = entry.parent > 1 ? await snapshot.get(entry.parent) : null
    entry = parent && isParentOf(parent, entry) ? parent : null
  }
  return chain
}

export function isSameProcess(a: ProcessIdentity, b: ProcessIdentity): boolean {
  return a.pid === b.pid && a.started === b.started
}

/** Those that still run, as they are now. */
export async function stillRunning(processes: ProcessIdentity[]): Promise<ProcessInfo[]> {
  const snapshot = processTable.snapshot()
  const now = await Promise.all(processes.map(({ pid }) => snapshot.get(pid)))
  return now.flatMap((entry, at) =>
    entry && entry.started === processes[at]?.started ? entry : [],
  )
}

export async function isRunning(identity: ProcessIdentity): Promise<boolean> {
  return (await stillRunning([identity])).length > 0
}
