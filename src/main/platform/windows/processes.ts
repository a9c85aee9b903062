// The process table, from system calls. No look starts a program.
import type { ProcessInfo, SystemProcesses } from '../contract/processes'
import { environmentOf, snapshotOf } from '../contract/snapshot'
import { assignRoles } from './console-roles'
import { jobLeaders } from './jobs'
import { argvOf, folderOf, hasConsole, isWindowed, variablesOf } from './process-details'
import { bootTime, dateOfTicks, listProcesses } from './process-list'

interface Unchanging {
  argv: string[]
  isWindowed: boolean | null
}

/** A process that has only just been made may not answer yet. */
const SETTLED_AFTER_MS = 2000

/** By pid and start. Only the processes of the last look are kept. */
let known = new Map<string, Unchanging>()

async function readProcesses(): Promise<ProcessInfo[]> {
  // In this order: a pid that is in a job afterwards, and was listed before, may have been reused
  // in between. Its start time is then out of date, and no check before an action passes.
  const listed = listProcesses()
  const leaders = jobLeaders()
  const earlier = known
  known = new Map()
  const all = listed.map((entry): ProcessInfo => {
    const { pid, started } = entry
    const startOrder = dateOfTicks(started)
    const key = `${pid} ${started}`
    const facts = earlier.get(key) ?? { argv: argvOf(pid), isWindowed: isWindowed(pid) }
    if (facts.argv.length > 0 || Date.now() - startOrder > SETTLED_AFTER_MS) known.set(key, facts)
    const session = leaders.get(pid) ?? null
    // Only a pane's processes have their memory read.
    const isAttached = session === null || facts.isWindowed ? null : hasConsole(pid)
    const ignoresHangup = facts.isWindowed || (isAttached === null ? null : !isAttached)
    const roles = { session, group: null, foregroundGroup: null, stopped: false }
    return { ...entry, ...roles, startOrder, ignoresHangup, argv: facts.argv }
  })
  for (const [session, members] of Map.groupBy(all, (entry) => entry.session)) {
    const leader = members.find(({ pid }) => pid === session)
    if (leader) assignRoles(leader, members)
  }
  return all
}

export const windowsProcesses: SystemProcesses = {
  snapshot: () => snapshotOf(readProcesses),
  cwd: async (pid) => folderOf(pid),
  openFiles: async () => null,
  listeningPorts: async () => null,
  environment: async (pid) =>
    environmentOf(
      variablesOf(pid).map((entry) => entry.replace(/^[^=]+/, (name) => name.toUpperCase())),
    ),
  startDate: ({ started }) => dateOfTicks(started),
  bootId: async () => bootTime(),
}
