// Finds a typed agent's process where a shim cannot become the agent, as on Windows.
import { recogniseAgent } from '../../agents/command-line'
import { pollUntil } from '../../base/async'
import { type ProcessInfo, processTable, processTree } from '../../platform/processes'
import type { PreparedRun } from '../launch/agent-run'
import { commandOfProcess } from '../launch/shells'

/** A virus scanner can hold up the first start of a large program. */
const STARTS_WITHIN_MS = 20_000
/** A process with a name that is not the agent's may be a step of a script, unless it lasts this long. */
const LASTING_MS = 2000

/**
 * The outermost process that the shell starts with the run's token. Null if none shows.
 * @param client the shim's process that asked for the run
 */
export async function findTypedProcess(
  panePid: number,
  client: ProcessInfo,
  { descriptor, attach }: PreparedRun,
): Promise<number | null> {
  const firstSeen = new Map<number, number>()
  const isAgent = async (entry: ProcessInfo): Promise<boolean> => {
    if (entry.pid === client.pid || entry.startOrder < client.startOrder) return false
    const token = await processTable.variable(entry.pid, 'REPRISE_LAUNCH')
    if (token !== attach.env.REPRISE_LAUNCH) return false
    const since = firstSeen.get(entry.pid) ?? performance.now()
    firstSeen.set(entry.pid, since)
    const isNamed = recogniseAgent(commandOfProcess(entry), {})?.agent === descriptor
    return isNamed || performance.now() - since > LASTING_MS
  }
  let found: number | null = null
  await pollUntil(async () => {
    for (const entry of processTree(await processTable.list(), panePid)) {
      if (!(await isAgent(entry))) continue
      found = entry.pid
      return true
    }
    return false
  }, STARTS_WITHIN_MS)
  return found
}
