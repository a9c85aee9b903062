import { sendSignal } from '../../src/main/platform/posix/signals'
import { type ProcessInfo, processTable } from '../../src/main/platform/processes'

export { processTable }

/** Everything that a test started: it alone gives processes this scratch folder as their HOME. */
export async function processesOf(home: string): Promise<ProcessInfo[]> {
  const all = await processTable.list()
  const homes = await Promise.all(all.map(({ pid }) => processTable.variable(pid, 'HOME')))
  const found = new Set(all.filter((_, index) => homes[index] === home))
  // A process that sets its own title may hide its variables.
  for (const { pid } of found) for (const entry of all) if (entry.parent === pid) found.add(entry)
  return [...found]
}

/** SIGSTOP for all of them, and for any that they start meanwhile. @returns when the first got it */
export async function freezeEverything(home: string): Promise<number> {
  const frozen = new Set<number>()
  let running = await processesOf(home)
  const frozenAt = Date.now()
  while (running.length > 0) {
    for (const { pid } of running) {
      sendSignal(pid, 'SIGSTOP')
      frozen.add(pid)
    }
    running = (await processesOf(home)).filter(({ pid }) => !frozen.has(pid))
  }
  return frozenAt
}

/** A crash: all are frozen before any dies, so none can react to another's death. */
export async function killEverything(home: string): Promise<void> {
  for (;;) {
    const running = await processesOf(home)
    if (running.length === 0) return
    for (const { pid } of running) sendSignal(pid, 'SIGSTOP')
    for (const { pid } of await processesOf(home)) sendSignal(pid, 'SIGKILL')
  }
}

export async function isAlive(pid: number | null | undefined): Promise<boolean> {
  return Boolean(pid && (await processTable.get(pid)))
}
