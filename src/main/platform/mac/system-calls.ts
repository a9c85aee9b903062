// The calls into macOS that Node does not make. `kernel-records.ts` reads the bytes that they give.
import { FOLDER_RECORD_BYTES } from './kernel-records'

/** Each gives null for a process that has gone or is hidden, and throws for any other failure. */
export interface SystemCalls {
  /** A `kinfo_proc`. Every user's processes have one. */
  processRecord(pid: number): Buffer | null
  /** What `KERN_PROCARGS2` gives. */
  argumentRecord(pid: number): Buffer | null
  /** A `proc_vnodepathinfo`. */
  folderRecord(pid: number): Buffer | null
  sessionOf(pid: number): number | null
}

const PROTOTYPES = {
  sysctl: 'int sysctl(void *, uint32, void *, void *, void *, size_t)',
  proc_pidinfo: 'int proc_pidinfo(int, int, uint64, void *, int)',
  getsid: 'int getsid(int)',
}

const CTL_KERN = 1
const KERN_PROC = 14
const KERN_PROC_PID = 1
const KERN_PROCARGS2 = 49
const PROC_PIDVNODEPATHINFO = 9
/** The kernel refuses a larger buffer, and gives the wrong end of the data to one that is too small. */
const ARG_MAX = 1024 * 1024
/** `KERN_PROCARGS2` says EINVAL for a process that has gone or is another user's, and EIO as it exits. */
const GONE_OR_HIDDEN = ['EPERM', 'ENOENT', 'ESRCH', 'EIO', 'EACCES', 'EINVAL']

type Name = keyof typeof PROTOTYPES
const loaded = new Map<Name, (...args: unknown[]) => number>()
let answer: Buffer | undefined

/** Loaded on first use, since the bundle has no Koffi for Linux. */
function koffi(): typeof import('koffi') {
  return require('koffi')
}

function call(name: Name, ...args: unknown[]): number {
  const own = loaded.get(name) ?? koffi().load('/usr/lib/libSystem.B.dylib').func(PROTOTYPES[name])
  loaded.set(name, own)
  return own(...args)
}

/** For just after a call that failed. */
function nullIfAmong(expected: string[], name: Name): null {
  const number = koffi().errno()
  if (expected.some((code) => koffi().os.errno[code] === number)) return null
  throw new Error(`${name} failed with error ${number}`)
}

function sysctl(name: number[], expected: string[]): Buffer | null {
  answer ??= Buffer.alloc(ARG_MAX)
  const size = BigUint64Array.of(BigInt(answer.length))
  if (call('sysctl', Int32Array.from(name), name.length, answer, size, null, 0) !== 0)
    return nullIfAmong(expected, 'sysctl')
  // Asked for a pid that has gone, `KERN_PROC` succeeds and gives nothing.
  return size[0] ? Buffer.from(answer.subarray(0, Number(size[0]))) : null
}

export const systemCalls: SystemCalls = {
  processRecord: (pid) => sysctl([CTL_KERN, KERN_PROC, KERN_PROC_PID, pid], []),
  argumentRecord: (pid) => sysctl([CTL_KERN, KERN_PROCARGS2, pid], GONE_OR_HIDDEN),
  folderRecord(pid) {
    const record = Buffer.alloc(FOLDER_RECORD_BYTES)
    const filled = call('proc_pidinfo', pid, PROC_PIDVNODEPATHINFO, 0, record, record.length)
    return filled > 0 ? record : nullIfAmong(GONE_OR_HIDDEN, 'proc_pidinfo')
  },
  sessionOf(pid) {
    const session = call('getsid', pid)
    return session > 0 ? session : null
  },
}
