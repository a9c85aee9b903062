import type { ProcessInfo, ProcessSnapshot } from './processes'

/** For a system that can only list every process at once. */
export function snapshotOf(read: () => Promise<ProcessInfo[]>): ProcessSnapshot {
  let all: Promise<ProcessInfo[]> | undefined
  const list = (): Promise<ProcessInfo[]> => (all ??= read())
  return { list, get: async (pid) => (await list()).find((entry) => entry.pid === pid) ?? null }
}

/** Reads `NAME=value` entries. Null when there are none, as for a process that hides them. */
export function environmentOf(entries: string[]): Record<string, string> | null {
  const pairs = entries.flatMap((entry) => {
    const at = entry.indexOf('=')
    return at > 0 ? [[entry.slice(0, at), entry.slice(at + 1)]] : []
  })
  return pairs.length > 0 ? Object.fromEntries(pairs) : null
}
