// Windows has no process groups and no foreground. This works both out for a pane's terminal.
import type { ProcessInfo } from '../contract/processes'
import { isInteractiveShell, programName } from '../program-names'

/** Windows starts one of these beside a program that has a console of its own. */
const CONSOLE_HOSTS = ['conhost', 'openconsole']
/** Git Bash's `exec` starts a new process and ends the old one, so its commands lose their parent. */
const LOSES_CHILDREN = ['bash', 'sh', 'zsh']

const nameOf = ({ argv }: ProcessInfo): string => programName(argv[0] ?? '')

/**
 * Fills in the groups and the foreground of one job's processes. The command in front is the
 * newest that a shell has started and that still has the console, even if it runs in the background.
 */
export function assignRoles(leader: ProcessInfo, members: ProcessInfo[]): void {
  const parentOf = (child: ProcessInfo): ProcessInfo | undefined =>
    members.find(({ pid, startOrder }) => pid === child.parent && startOrder <= child.startOrder)
  const isOrphan = (entry: ProcessInfo): boolean => entry !== leader && !parentOf(entry)
  const isBash = (entry: ProcessInfo): boolean => LOSES_CHILDREN.includes(nameOf(entry))
  // Git Bash may also have been started from the pane's own shell.
  const bash = isBash(leader)
    ? leader
    : members.find((entry) => isBash(entry) && isInteractiveShell(entry.argv) && !isOrphan(entry))
  for (const orphan of members.filter(isOrphan))
    if (bash && bash.startOrder <= orphan.startOrder) orphan.parent = bash.pid
  const attached = members.filter(
    (entry) => entry !== leader && !entry.ignoresHangup && !CONSOLE_HOSTS.includes(nameOf(entry)),
  )
  const children = Map.groupBy(attached, parentOf)

  leader.group = leader.pid
  const family = new Set([leader])
  const shells = new Set(isInteractiveShell(leader.argv) ? [leader] : [])
  for (const parent of family) {
    for (const child of children.get(parent) ?? []) {
      const isCommand = shells.has(parent) && !isInteractiveShell(child.argv)
      if (shells.has(parent) && !isCommand) shells.add(child)
      child.group = isCommand ? child.pid : parent.group
      family.add(child)
    }
  }
  const newest = (entries: ProcessInfo[]): ProcessInfo | undefined =>
    entries.toSorted((a, b) => a.startOrder - b.startOrder).at(-1)
  const commands = [...family].filter((entry) => entry !== leader && entry.group === entry.pid)
  const front = newest(commands) ?? newest([...shells]) ?? leader
  for (const entry of family) entry.foregroundGroup = front.pid
}
