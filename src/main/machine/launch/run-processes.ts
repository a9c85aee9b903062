import { type ProcessInfo, processTable, processTree } from '../../platform/processes'
import { hashToken } from './tokens'

/**
 * An agent's process tree, and what has left the tree but still carries the run's token, as a
 * detached job does. Each is named by pid and start time.
 */
export async function processesOfRun(run: { pid: number; tokenHash: string }): Promise<string[]> {
  const all = await processTable.list()
  const own = new Set(processTree(all, run.pid))
  const isOrphan = ({ parent }: ProcessInfo): boolean =>
    parent <= 1 || parent === process.pid || !all.some(({ pid }) => pid === parent)
  for (const entry of all.filter(isOrphan)) {
    const token = await processTable.variable(entry.pid, 'REPRISE_LAUNCH')
    if (token && hashToken(token) === run.tokenHash) own.add(entry)
  }
  return [...own].map(({ pid, started }) => `${pid} ${started}`)
}
