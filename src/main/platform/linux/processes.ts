// The process table, from /proc.

import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { uptime } from 'node:os'
import { messageOf } from '../../../shared/protocol/messages'
import { errorCode } from '../../base/files'
import {
  type ProcessInfo,
  ProcessLookError,
  type ProcessSnapshot,
  type SystemProcesses,
} from '../contract/processes'
import { environmentOf } from '../contract/snapshot'

/** Linux counts a start in ticks since the boot, and gives programs 100 ticks a second. */
const MS_PER_TICK = 10
const LISTENING = '0A'
/** Any process can end, or turn out to be another user's, between two reads. */
const GONE_OR_HIDDEN = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM']

function look<T>(read: () => T, expected = GONE_OR_HIDDEN): T | null {
  try {
    return read()
  } catch (error) {
    if (expected.includes(errorCode(error))) return null
    throw new ProcessLookError(messageOf(error))
  }
}

function readList(pid: number, file: 'cmdline' | 'environ'): string[] {
  const text = look(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? ''
  // A program that sets its own title pads the rest with NULs.
  return text === '' ? [] : text.replace(/\0+$/, '').split('\0')
}

function readLink(path: string): string | null {
  return look(() => readlinkSync(path), [...GONE_OR_HIDDEN, 'ENAMETOOLONG'])
}

function readProcess(pid: number): ProcessInfo | null {
  const stat = look(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  if (!stat) return null
  // The name, field 2 in proc_pid_stat(5), may itself hold spaces and brackets.
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  const field = (position: number): string => afterName[position - 3] ?? '0'
  // 0 stands for a process outside this namespace, and -1 for no terminal.
  const pidIn = (position: number): number | null =>
    Number(field(position)) > 0 ? Number(field(position)) : null
  if (field(3) === 'Z' || field(3) === 'X') return null
  return {
    pid,
    parent: Number(field(4)),
    group: pidIn(5),
    session: pidIn(6),
    foregroundGroup: pidIn(8),
    started: field(22),
    startOrder: Number(field(22)),
    stopped: field(3) === 'T',
    ignoresHangup: (BigInt(field(33)) & 1n) === 1n,
    argv: readList(pid, 'cmdline'),
  }
}

/** One process costs two small reads, so the whole table is read only for those who ask for it. */
function snapshot(): ProcessSnapshot {
  const seen = new Map<number, ProcessInfo | null>()
  let all: ProcessInfo[] | undefined
  const get = (pid: number): ProcessInfo | null => {
    if (!all && !seen.has(pid)) seen.set(pid, readProcess(pid))
    return seen.get(pid) ?? null
  }
  const readAll = (): ProcessInfo[] =>
    (look(() => readdirSync('/proc'), []) ?? []).flatMap(
      (name) => (/^\d+$/.test(name) && get(Number(name))) || [],
    )
  return { get: async (pid) => get(pid), list: async () => (all ??= readAll()) }
}

function openFiles(pid: number): string[] | null {
  return (
    look(() => readdirSync(`/proc/${pid}/fd`))?.flatMap(
      (descriptor) => readLink(`/proc/${pid}/fd/${descriptor}`) ?? [],
    ) ?? null
  )
}

/** In proc_net(5), a socket's line has its address second, its state fourth and its inode tenth. */
async function listeningPorts(pids: number[]): Promise<Map<number, number[]>> {
  // The kernel walks all its sockets for these, which takes some milliseconds. A system may have no IPv6.
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'latin1').catch(() => '')),
  )
  const ports = new Map<string, number>()
  for (const line of tables.join('').split('\n')) {
    const [, address = '', , state, , , , , , inode] = line.trim().split(/ +/)
    if (state === LISTENING) ports.set(`socket:[${inode}]`, Number.parseInt(address.slice(-4), 16))
  }
  return new Map(
    pids.map((pid) => [pid, openFiles(pid)?.flatMap((file) => ports.get(file) ?? []) ?? []]),
  )
}

export const linuxProcesses: SystemProcesses = {
  snapshot,
  cwd: async (pid) => readLink(`/proc/${pid}/cwd`)?.replace(/ \(deleted\)$/, '') ?? null,
  openFiles: async (pid) => openFiles(pid),
  listeningPorts: async (pids) => listeningPorts(pids),
  environment: async (pid) => environmentOf(readList(pid, 'environ')),
  startDate: ({ started }) => Date.now() - uptime() * 1000 + Number(started) * MS_PER_TICK,
  bootId: async () => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim(),
}
