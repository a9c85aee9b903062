// What one process was started with, and where it works now.
import { withoutCmdQuotes } from './quote'
import { call, closing, type Handle, splitCommandLine } from './system-calls'

export const ACCESS = { terminate: 0x1, readMemory: 0x10, setQuota: 0x100, query: 0x1000 }
/** What `NtQueryInformationProcess` is asked for. */
const QUESTION = { basics: 0, image: 37, commandLine: 60 }
/** Offsets in RTL_USER_PROCESS_PARAMETERS. */
const AT = { console: 0x10, folder: 0x38, commandLine: 0x70, variables: 0x80, variablesSize: 0x3f0 }
const WINDOWED_PROGRAM = 2
const UNICODE_STRING_BYTES = 16
const MAX_LINE_BYTES = 64 * 1024
const MAX_VARIABLES_BYTES = 4 * 1024 * 1024

/**
 * Null when the process cannot be opened, whatever the cause: only the list of processes says whether
 * it has gone. While a process is open, its pid is not reused.
 */
export function withProcess<T>(pid: number, access: number, use: (handle: Handle) => T): T | null {
  const handle = call('OpenProcess', ACCESS.query | access, 0, pid)
  return handle ? closing(handle, use) : null
}

export function startOf(handle: Handle): string | null {
  const [created, other] = [Buffer.alloc(8), Buffer.alloc(8)]
  const isKnown = call('GetProcessTimes', handle, created, other, other, other)
  return isKnown ? String(created.readBigUInt64LE()) : null
}

function ask(handle: Handle, question: number, bytes: number): Buffer | null {
  const answer = Buffer.alloc(bytes)
  return call('NtQueryInformationProcess', handle, question, answer, bytes, null) ? null : answer
}

function readMemory(handle: Handle, address: bigint, bytes: number): Buffer | null {
  const memory = Buffer.alloc(bytes)
  return bytes > 0 && call('ReadProcessMemory', handle, address, memory, bytes, null)
    ? memory
    : null
}

/** These are in the process's own memory, behind its environment block. */
function withParameters<T>(pid: number, use: (parameters: Buffer, handle: Handle) => T): T | null {
  return withProcess(pid, ACCESS.readMemory, (handle) => {
    const block = ask(handle, QUESTION.basics, 48)?.readBigUInt64LE(8)
    const address = block && readMemory(handle, block + 0x20n, 8)?.readBigUInt64LE()
    const parameters = address && readMemory(handle, address, AT.variablesSize + 8)
    return parameters ? use(parameters, handle) : null
  })
}

function textAt(parameters: Buffer, at: number, handle: Handle): string | null {
  const address = parameters.readBigUInt64LE(at + 8)
  return readMemory(handle, address, parameters.readUInt16LE(at))?.toString('utf16le') ?? null
}

export function argvOf(pid: number): string[] {
  const answer = withProcess(pid, 0, (handle) =>
    ask(handle, QUESTION.commandLine, UNICODE_STRING_BYTES + MAX_LINE_BYTES),
  )
  const line =
    answer?.toString(
      'utf16le',
      UNICODE_STRING_BYTES,
      UNICODE_STRING_BYTES + answer.readUInt16LE(),
    ) ??
    // Wine does not answer that question.
    withParameters(pid, (parameters, handle) => textAt(parameters, AT.commandLine, handle))
  return splitCommandLine(withoutCmdQuotes(line ?? ''))
}

/** Null for a 32-bit process, which keeps its folder elsewhere. */
export function folderOf(pid: number): string | null {
  return withParameters(pid, (parameters, handle) => {
    const is32Bit = Buffer.alloc(4)
    if (!call('IsWow64Process', handle, is32Bit) || is32Bit.readInt32LE()) return null
    return textAt(parameters, AT.folder, handle)?.replace(/(?<!:)\\$/, '') ?? null
  })
}

/** As `NAME=value`. */
export function variablesOf(pid: number): string[] {
  const block = withParameters(pid, (parameters, handle) => {
    const bytes = Math.min(parameters.readUInt32LE(AT.variablesSize), MAX_VARIABLES_BYTES)
    return readMemory(handle, parameters.readBigUInt64LE(AT.variables), bytes)
  })
  return block?.toString('utf16le').split('\0\0')[0]?.split('\0') ?? []
}

/** An editor or a browser that was started from a terminal, which closing that does not end. */
export function isWindowed(pid: number): boolean | null {
  const image = withProcess(pid, 0, (handle) => ask(handle, QUESTION.image, 64))
  return image && image.readUInt32LE(0x20) === WINDOWED_PROGRAM
}

/** False for a process that was started detached. */
export function hasConsole(pid: number): boolean | null {
  return withParameters(pid, (parameters) => {
    const console = parameters.readBigInt64LE(AT.console)
    return console !== 0n && console !== -1n
  })
}
