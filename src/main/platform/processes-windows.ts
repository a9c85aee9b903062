import type { ProcessInfo, ProcessTable } from './process-table'
import { outputOf } from './program-output'

function powershell(script: string): Promise<string> {
  return outputOf('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script])
}

async function readProcesses(filter: string): Promise<ProcessInfo[]> {
  const row = '$_.ProcessId, $_.ParentProcessId, $_.CreationDate.Ticks, $_.CommandLine -join "`t"'
  const text = await powershell(`Get-CimInstance Win32_Process ${filter} | % { ${row} }`)
  return text.split(/\r?\n/).flatMap((line) => {
    const [pid, parent, started, commandLine = ''] = line.split('\t')
    if (!started) return []
    return {
      pid: Number(pid),
      parent: Number(parent),
      started,
      // Windows has no process groups, job control or hang-up signal.
      group: Number(pid),
      session: 0,
      foregroundGroup: 0,
      stopped: false,
      ignoresHangup: false,
      argv: commandLine.match(/"[^"]*"|\S+/g)?.map((word) => word.replaceAll('"', '')) ?? [],
    }
  })
}

export const windowsProcesses: ProcessTable = {
  list: () => readProcesses(''),
  get: async (pid) => (await readProcesses(`-Filter 'ProcessId=${pid}'`))[0] ?? null,
  cwd: async () => null,
  openFiles: async () => [],
  variable: async () => null,
  environment: async () => null,
  bootId: async () =>
    (await powershell('(Get-CimInstance Win32_OperatingSystem).LastBootUpTime.Ticks')).trim(),
}
