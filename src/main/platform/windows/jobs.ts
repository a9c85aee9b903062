// A job object for each pane's terminal. Windows puts in it all that the first process goes on to start.
import { ProcessLookError } from '../contract/processes'
import { ACCESS, withProcess } from './process-details'
import { call, type Handle, lastError } from './system-calls'

const PID_LIST = 3
const EXTENDED_LIMITS = { kind: 9, bytes: 144, flagsAt: 16 }
/** A program that asks to leave the job, as a daemon does, would otherwise fail to start. */
const MAY_BREAK_AWAY = 0x800
const MORE_DATA = 234

/** By the pid of the terminal's first process. Closing a job ends nothing. */
const jobs = new Map<number, Handle>()

function forget(leader: number): void {
  if (jobs.has(leader)) call('CloseHandle', jobs.get(leader))
  jobs.delete(leader)
}

/** If this fails, the pane's processes are known by their parents and start times alone. */
export function openJob(leader: number): void {
  forget(leader)
  const job = call('CreateJobObjectW', null, null)
  if (!job) return
  jobs.set(leader, job)
  const limits = Buffer.alloc(EXTENDED_LIMITS.bytes)
  limits.writeUInt32LE(MAY_BREAK_AWAY, EXTENDED_LIMITS.flagsAt)
  call('SetInformationJobObject', job, EXTENDED_LIMITS.kind, limits, limits.length)
  withProcess(leader, ACCESS.setQuota | ACCESS.terminate, (handle) =>
    call('AssignProcessToJobObject', job, handle),
  )
}

function pidsIn(job: Handle, room = 256): number[] {
  const list = Buffer.alloc(8 + 8 * room)
  if (!call('QueryInformationJobObject', job, PID_LIST, list, list.length, null)) {
    const error = lastError()
    if (error === MORE_DATA) return pidsIn(job, room * 4)
    throw new ProcessLookError(`reading a job gave error ${error}.`)
  }
  return Array.from({ length: list.readUInt32LE(4) }, (_, at) => list.readUInt32LE(8 + 8 * at))
}

/** For each process in a job, the pid of that job's first process. */
export function jobLeaders(): Map<number, number> {
  const leaders = new Map<number, number>()
  for (const [leader, job] of jobs) {
    const pids = pidsIn(job)
    if (pids.length === 0) forget(leader)
    for (const pid of pids) leaders.set(pid, leader)
  }
  return leaders
}
