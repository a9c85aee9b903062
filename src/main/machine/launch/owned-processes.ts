// Chooses the processes that may be ended for a pane. Whatever is not proven to be the pane's stays.
import {
  isSameProcess,
  type ProcessIdentity,
  type ProcessInfo,
  withDescendants,
} from '../../platform/processes'

export interface Claim {
  /** Processes known to be the pane's. */
  roots: ProcessIdentity[]
  /** The session of the pane's terminal, which also holds children whose parent has gone. */
  session: number | null
  /** The agent and what is above it, which are ended even if `isSpared`. */
  essential: ProcessIdentity[]
  /** A process that is meant to outlive the pane. Its descendants are spared with it. */
  isSpared(entry: ProcessInfo): boolean
  hostPid: number
}

export function ownedProcesses(table: ProcessInfo[], claim: Claim): ProcessInfo[] {
  const { roots, session, essential, isSpared, hostPid } = claim
  const isAmong = (known: ProcessIdentity[], entry: ProcessInfo): boolean =>
    known.some((one) => isSameProcess(one, entry))
  const proven = table.filter((entry) => entry.pid > 0 && isAmong(roots, entry))
  // A session's number can be given out again, though not while a process is still in the session.
  const isInSession = (entry: ProcessInfo): boolean => Boolean(session) && entry.session === session
  const strays = proven.some(isInSession) ? table.filter(isInSession) : []
  const members = withDescendants(table, [...proven, ...strays]).filter(({ pid }) => pid > 0)
  const staying = members.filter(
    (entry) =>
      entry.pid === hostPid || (isSpared(entry) && !isAmong([...roots, ...essential], entry)),
  )
  const spared = new Set(withDescendants(members, staying))
  return members.filter((entry) => !spared.has(entry))
}
