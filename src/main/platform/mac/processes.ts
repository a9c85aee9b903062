// The process table. One `ps` lists the processes, and the kernel adds what `ps` cannot print.
import { messageOf } from '../../../shared/protocol/messages'
import {
  type ProcessInfo,
  ProcessLookError,
  type ProcessSnapshot,
  type SystemProcesses,
} from '../contract/processes'
import { environmentOf } from '../contract/snapshot'
import { argumentsIn, folderIn, ignoresHangupIn } from './kernel-records'
import { listenerArguments, lsofArguments, parseListeners, parseLsof } from './lsof'
import { PS_ARGUMENTS, type PsRow, parsePs, startDateOf } from './ps'
import type { SystemCalls } from './system-calls'
import type { RunTool, ToolAnswer } from './tools'

async function look<T>(read: () => T | Promise<T>): Promise<T> {
  try {
    return await read()
  } catch (error) {
    throw new ProcessLookError(messageOf(error))
  }
}

function outputOf(tool: string, { status, output, complaint }: ToolAnswer): string {
  if (status !== 0 || output === '') throw new Error(complaint || `${tool} gave no answer`)
  return output
}

function argvOf(row: PsRow, calls: SystemCalls): string[] {
  const record = calls.argumentRecord(row.pid)
  if (record) return argumentsIn(record).argv
  // Only `ps` may read another user's arguments, such as sudo's, and it hides where each one ends.
  return row.user === process.geteuid?.() ? [] : row.command.split(' ').filter(Boolean)
}

/** Null when the process has gone since `ps` saw it. */
function withDetails(row: PsRow, calls: SystemCalls): ProcessInfo | null {
  const { user: _user, command: _command, ...listed } = row
  const details = { argv: argvOf(row, calls), session: calls.sessionOf(row.pid) }
  const record = calls.processRecord(row.pid)
  if (!record) return null
  const ignoresHangup = ignoresHangupIn(record, row.pid)
  return { ...listed, ...details, ignoresHangup, startOrder: startDateOf(row.started) }
}

/** The kernel is asked only about the processes that somebody wants. */
function snapshot(run: RunTool, calls: SystemCalls): ProcessSnapshot {
  let table: Promise<PsRow[]> | undefined
  const rows = (): Promise<PsRow[]> =>
    (table ??= run('/bin/ps', PS_ARGUMENTS).then((answer) => parsePs(outputOf('ps', answer))))
  const seen = new Map<PsRow, ProcessInfo | null>()
  const detailed = (row: PsRow): ProcessInfo[] => {
    if (!seen.has(row)) seen.set(row, withDetails(row, calls))
    const entry = seen.get(row)
    return entry ? [entry] : []
  }
  const select = (isWanted: (row: PsRow) => boolean): Promise<ProcessInfo[]> =>
    look(async () => (await rows()).filter(isWanted).flatMap(detailed))
  return {
    list: () => select(() => true),
    get: async (pid) => (await select((row) => row.pid === pid))[0] ?? null,
  }
}

async function openFiles(run: RunTool, pid: number): Promise<string[] | null> {
  const { status, output, complaint } = await run('/usr/sbin/lsof', lsofArguments(pid))
  if (output !== '') return parseLsof(output)
  // It fails without a word for a process that has gone, or is another user's.
  if (status <= 1 && complaint === '') return null
  throw new Error(complaint || `lsof ended with status ${status}`)
}

export function macProcesses(run: RunTool, calls: SystemCalls): SystemProcesses {
  return {
    snapshot: () => snapshot(run, calls),
    cwd: (pid) =>
      look(() => {
        const record = calls.folderRecord(pid)
        return record && folderIn(record)
      }),
    openFiles: (pid) => look(() => openFiles(run, pid)),
    // It fails without a word when none of them listens.
    listeningPorts: (pids) =>
      look(async () =>
        parseListeners(
          pids.length > 0 ? (await run('/usr/sbin/lsof', listenerArguments(pids))).output : '',
        ),
      ),
    environment: (pid) =>
      look(() => {
        const record = calls.argumentRecord(pid)
        return record && environmentOf(argumentsIn(record).variables)
      }),
    startDate: ({ started }) => startDateOf(started),
    bootId: () =>
      look(async () =>
        outputOf('sysctl', await run('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'])).trim(),
      ),
  }
}
