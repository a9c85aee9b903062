import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import type { ProcessInfo, ProcessTable } from './process-table'

/** Any process can end, or turn out to be another user's, between two reads. */
function attempt<T>(read: () => T): T | null {
  try {
    return read()
  } catch {
    return null
  }
}

function readList(pid: number, file: 'cmdline' | 'environ'): string[] {
  const text = attempt(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? ''
  // A program that sets its own title pads the rest with NULs.
  return text === '' ? [] : text.replace(/\0+$/, '').split('\0')
}

function readProcess(pid: number): ProcessInfo | null {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
  if (!stat) return null
  // The name, field 2 in proc_pid_stat(5), may itself hold spaces and brackets.
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  const field = (position: number): string => afterName[position - 3] ?? '0'
  if (field(3) === 'Z' || field(3) === 'X') return null
  return {
    pid,
    parent: Number(field(4)),
    group: Number(field(5)),
    session: Number(field(6)),
    foregroundGroup: Number(field(8)),
    started: field(22),
    stopped: field(3) === 'T',
    ignoresHangup: (BigInt(field(33)) & 1n) === 1n,
    argv: readList(pid, 'cmdline'),
  }
}

export const linuxProcesses: ProcessTable = {
  list: async () =>
    readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readProcess(Number(name))) || []),
  get: async (pid) => readProcess(pid),
  cwd: async (pid) => attempt(() => readlinkSync(`/proc/${pid}/cwd`).replace(/ \(deleted\)$/, '')),
  openFiles: async (pid) =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap(
      (descriptor) => attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? [],
    ),
  variable: async (pid, name) =>
    readList(pid, 'environ')
      .find((entry) => entry.startsWith(`${name}=`))
      ?.slice(name.length + 1) ?? null,
  environment: async (pid) => {
    const pairs = readList(pid, 'environ').flatMap((entry) => {
      const at = entry.indexOf('=')
      return at > 0 ? [[entry.slice(0, at), entry.slice(at + 1)]] : []
    })
    return pairs.length > 0 ? Object.fromEntries(pairs) : null
  },
  bootId: async () => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim(),
}
