// Builds the kernel's records as Apple's headers and xnu's source lay them out.
import koffi from 'koffi'

const timeval = koffi.struct({ seconds: 'int64', microseconds: 'int32' })
const POINTER = 'uint64'

/** `extern_proc`, which begins a `kinfo_proc`, as far as `p_sigcatch`. Koffi works out the padding. */
const externProc = koffi.struct({
  ...{ starttime: timeval, vmspace: POINTER, sigacts: POINTER, flag: 'int', stat: 'char' },
  ...{ pid: 'int', oppid: 'int', dupfd: 'int', user_stack: POINTER, exit_thread: POINTER },
  ...{ debugger: 'int', sigwait: 'int', estcpu: 'uint', cpticks: 'int', pctcpu: 'uint' },
  ...{ wchan: POINTER, wmesg: POINTER, swtime: 'uint', slptime: 'uint' },
  ...{ realtimer: koffi.array(timeval, 2), rtime: timeval },
  ...{ uticks: 'uint64', sticks: 'uint64', iticks: 'uint64', traceflag: 'int', tracep: POINTER },
  ...{ siglist: 'int', textvp: POINTER, holdcnt: 'int' },
  ...{ sigmask: 'uint', sigignore: 'uint', sigcatch: 'uint' },
})

/** @param filler for every other byte */
export function processRecord(pid: number, ignoredSignals: number, filler = 0): Buffer {
  const record = Buffer.alloc(0x288, filler)
  record.writeInt32LE(pid, koffi.offsetof(externProc, 'pid'))
  record.writeUInt32LE(ignoredSignals, koffi.offsetof(externProc, 'sigignore'))
  return record
}

export function folderRecord(folder: string): Buffer {
  const vnode = (path: string): Buffer[] => {
    const text = Buffer.alloc(1024)
    text.write(path)
    return [Buffer.alloc(152, 0xa5), text]
  }
  return Buffer.concat([...vnode(folder), ...vnode('/another/root')])
}

const LOADER_NOTES = ['ptr_munge=', 'main_stack=', 'executable_file=0x1a01000010,0x28289a']

function strings(words: string[]): Buffer {
  return Buffer.from(words.map((word) => `${word}\0`).join(''))
}

function aligned(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(-bytes.length & 7)])
}

/**
 * @param variables null for a program that hides them
 * @param title written over the arguments, as libuv does
 */
export function argumentRecord(
  program: string,
  argv: string[],
  variables: string[] | null,
  title?: string,
): Buffer {
  const count = Buffer.alloc(4)
  count.writeInt32LE(argv.length)
  const words = strings(argv)
  if (title !== undefined) words.fill(0).write(title, 0, words.length - 1)
  const rest = variables
    ? [aligned(Buffer.concat([words, strings(variables)])), strings(LOADER_NOTES)]
    : [words]
  return Buffer.concat([count, aligned(strings([program])), ...rest])
}
