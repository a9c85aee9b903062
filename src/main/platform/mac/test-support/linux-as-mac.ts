// A stand-in for macOS, made of Linux's real processes: procps's `ps`, Linux's `lsof`, and /proc
// rendered as the kernel's records. It tests Reprise's side, and is no evidence about a Mac.
import { readFileSync, readlinkSync } from 'node:fs'
import { basename } from 'node:path'
import type { SystemCalls } from '../system-calls'
import { type RunTool, runTool } from '../tools'
import { argumentRecord, folderRecord, processRecord } from './records'

export const linuxTools: RunTool = (program, args) =>
  basename(program) === 'sysctl'
    ? runTool('cat', ['/proc/sys/kernel/random/boot_id'])
    : runTool(basename(program), args)

function unlessGone<T>(read: (pid: number) => T | null): (pid: number) => T | null {
  return (pid) => {
    try {
      return read(pid)
    } catch {
      return null
    }
  }
}

/** By its position in proc_pid_stat(5). */
function statField(pid: number, position: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[position - 3])
}

function wordsOf(pid: number, file: string): string[] {
  return readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0').slice(0, -1)
}

export const linuxCalls: SystemCalls = {
  processRecord: unlessGone((pid) => processRecord(pid, statField(pid, 33))),
  argumentRecord: unlessGone((pid) =>
    argumentRecord(
      readlinkSync(`/proc/${pid}/exe`),
      wordsOf(pid, 'cmdline'),
      wordsOf(pid, 'environ'),
    ),
  ),
  folderRecord: unlessGone((pid) => folderRecord(readlinkSync(`/proc/${pid}/cwd`))),
  sessionOf: unlessGone((pid) => statField(pid, 6) || null),
}
