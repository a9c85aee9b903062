// Finds the agent that a hook runs for. No shell on Windows has a `$PPID` to pass on.
import { programName, SHELL_NAMES } from '../program-names'
import { argvOf, variablesOf } from './process-details'
import { listProcesses } from './process-list'

export interface Ancestor {
  pid: number
  argv: string[]
}

/** The process and those above it, for as long as they have the launch's token. */
export function* ancestorsInLaunch(pid: number, token: string): Generator<Ancestor> {
  const unvisited = new Map(listProcesses().map((entry) => [entry.pid, entry]))
  let entry = unvisited.get(pid)
  while (entry && variablesOf(entry.pid).includes(`REPRISE_LAUNCH=${token}`)) {
    yield { pid: entry.pid, argv: argvOf(entry.pid) }
    unvisited.delete(entry.pid)
    const parent = unvisited.get(entry.parent)
    // A parent's pid may have gone to a later process.
    entry = parent && BigInt(parent.started) <= BigInt(entry.started) ? parent : undefined
  }
}

/**
 * The nearest ancestor that is no shell. An agent that is itself a script is the last of the shells.
 * @param workerWords part of the command line of a process that runs hooks for its parent
 */
export function senderAmong(ancestors: Iterable<Ancestor>, workerWords?: string): number | null {
  let sender: number | null = null
  for (const { pid, argv } of ancestors) {
    sender = pid
    const isWorker = workerWords !== undefined && argv.join(' ').includes(workerWords)
    if (!isWorker && !SHELL_NAMES.includes(programName(argv[0] ?? ''))) break
  }
  return sender
}
