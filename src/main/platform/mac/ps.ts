// What to ask `ps`, and how to read its answer.

export interface PsRow {
  pid: number
  parent: number
  group: number | null
  foregroundGroup: number | null
  user: number
  stopped: boolean
  /** Such as `Tue Dec  1 09:05:00 2026`, in UTC. */
  started: string
  /** The arguments joined by spaces, with escapes for whatever is not ASCII. */
  command: string
}

export const PS_ARGUMENTS = ['-A', '-ww', '-o', 'pid=,ppid=,pgid=,tpgid=,uid=,state=,lstart=,args=']

const ROW = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(-?\d+) +(\S+) +(.*)$/s
const START_AND_COMMAND = /^(\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4})(?: +|$)(.*)$/s

export function startDateOf(started: string): number {
  return Date.parse(`${started} UTC`)
}

function positive(text: string | undefined): number | null {
  return Number(text) > 0 ? Number(text) : null
}

function rowsIn(line: string): PsRow[] {
  const [, pid, parent, group, foreground, user, state = '', rest = ''] = ROW.exec(line) ?? []
  // Pid 0 is the kernel.
  if (state.startsWith('Z') || pid === '0') return []
  const [, started = '', command = ''] = START_AND_COMMAND.exec(rest) ?? []
  // The line is not quoted, since arguments may hold secrets.
  if (!started || Number.isNaN(startDateOf(started)))
    throw new Error('ps printed a line in an unknown form')
  const groups = { group: positive(group), foregroundGroup: positive(foreground) }
  const ids = { pid: Number(pid), parent: Number(parent), user: Number(user) }
  return [{ ...ids, ...groups, stopped: state.startsWith('T'), started, command }]
}

/** Leaves out zombies. Throws rather than leave out a process that it cannot read. */
export function parsePs(output: string): PsRow[] {
  const rows = output.split('\n').filter(Boolean).flatMap(rowsIn)
  if (rows.length === 0) throw new Error('ps listed no process')
  return rows
}
