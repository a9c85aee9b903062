import type { ProcessInfo, ProcessTable } from './process-table'
import { outputOf } from './program-output'

const COLUMNS = 'pid=,ppid=,pgid=,tpgid=,state=,lstart=,args='
const ROW =
  /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(-?\d+)\s+(\S+)\s+(\w{3} \w{3} [ \d]\d [\d:]{8} \d{4})\s+(.*)$/

async function readProcesses(selection: string[]): Promise<ProcessInfo[]> {
  const text = await outputOf('/bin/ps', ['-ww', '-o', COLUMNS, ...selection])
  return text.split('\n').flatMap((line) => {
    const [, pid, parent, group, foreground, state = 'Z', started = '', command = ''] =
      ROW.exec(line) ?? []
    if (state.startsWith('Z')) return []
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: 0,
      foregroundGroup: Number(foreground),
      started,
      stopped: state.startsWith('T'),
      // ps shows neither ignored signals nor where one argument ends.
      ignoresHangup: false,
      argv: command.split(' '),
    }
  })
}

async function listFiles(pid: number, filter: string[]): Promise<string[]> {
  const text = await outputOf('/usr/sbin/lsof', ['-a', '-p', String(pid), ...filter, '-nP', '-Fn'])
  return text.split('\n').flatMap((line) => (line.startsWith('n/') ? line.slice(1) : []))
}

export const macProcesses: ProcessTable = {
  list: () => readProcesses(['-A']),
  get: async (pid) => (await readProcesses(['-p', String(pid)]))[0] ?? null,
  cwd: async (pid) => (await listFiles(pid, ['-d', 'cwd']))[0] ?? null,
  openFiles: (pid) => listFiles(pid, []),
  variable: async (pid, name) => {
    const words = (await outputOf('/bin/ps', ['-wwE', '-o', 'args=', '-p', String(pid)])).split(
      /\s/,
    )
    return words.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) ?? null
  },
  environment: async () => null,
  bootId: async () => (await outputOf('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'])).trim(),
}
