import type { ProcessInfo, SystemProcesses } from '../contract/processes'
import { environmentOf, snapshotOf } from '../contract/snapshot'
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
      session: null,
      startOrder: Date.parse(started),
      foregroundGroup: Number(foreground) > 0 ? Number(foreground) : null,
      started,
      stopped: state.startsWith('T'),
      // ps shows neither ignored signals nor where one argument ends.
      ignoresHangup: null,
      argv: command.split(' '),
    }
  })
}

async function listFiles(pid: number, filter: string[]): Promise<string[]> {
  const text = await outputOf('/usr/sbin/lsof', ['-a', '-p', String(pid), ...filter, '-nP', '-Fn'])
  return text.split('\n').flatMap((line) => (line.startsWith('n/') ? line.slice(1) : []))
}

export const macProcesses: SystemProcesses = {
  snapshot: () => snapshotOf(() => readProcesses(['-A'])),
  cwd: async (pid) => (await listFiles(pid, ['-d', 'cwd']))[0] ?? null,
  openFiles: (pid) => listFiles(pid, []),
  environment: async (pid) =>
    environmentOf((await outputOf('/bin/ps', ['-wwE', '-o', 'args=', '-p', `${pid}`])).split(/\s/)),
  startDate: ({ started }) => Date.parse(started),
  bootId: async () => (await outputOf('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'])).trim(),
}
