// The calls into Windows that Node does not make. Structures are laid out as on x64 and Arm64.

/** A kernel object. 0 is none, and -1 is a failed `CreateFileW`. */
export type Handle = number

const LIBRARIES = {
  'kernel32.dll': {
    GetLastError: 'uint32 GetLastError()',
    FormatMessageW: 'uint32 FormatMessageW(uint32, void *, uint32, uint32, void *, uint32, void *)',
    CloseHandle: 'int CloseHandle(intptr_t)',
    LocalFree: 'void *LocalFree(void *)',
    OpenProcess: 'intptr_t OpenProcess(uint32, int, uint32)',
    GetProcessTimes: 'int GetProcessTimes(intptr_t, void *, void *, void *, void *)',
    TerminateProcess: 'int TerminateProcess(intptr_t, uint32)',
    IsWow64Process: 'int IsWow64Process(intptr_t, void *)',
    ReadProcessMemory: 'int ReadProcessMemory(intptr_t, uint64, void *, size_t, void *)',
    CreateJobObjectW: 'intptr_t CreateJobObjectW(void *, str16)',
    SetInformationJobObject: 'int SetInformationJobObject(intptr_t, int, void *, uint32)',
    AssignProcessToJobObject: 'int AssignProcessToJobObject(intptr_t, intptr_t)',
    QueryInformationJobObject:
      'int QueryInformationJobObject(intptr_t, int, void *, uint32, void *)',
    SetThreadExecutionState: 'uint32 SetThreadExecutionState(uint32)',
    CreateFileW: 'intptr_t CreateFileW(str16, uint32, uint32, void *, uint32, uint32, intptr_t)',
  },
  'ntdll.dll': {
    NtQuerySystemInformation: 'uint32 NtQuerySystemInformation(int, void *, uint32, void *)',
    NtQueryInformationProcess:
      'uint32 NtQueryInformationProcess(intptr_t, int, void *, uint32, void *)',
  },
  'shell32.dll': {
    CommandLineToArgvW: 'void *CommandLineToArgvW(str16, void *)',
  },
  'advapi32.dll': {
    RegGetValueW: 'int RegGetValueW(intptr_t, str16, str16, uint32, void *, void *, void *)',
    RegSetKeyValueW: 'int RegSetKeyValueW(intptr_t, str16, str16, uint32, void *, uint32)',
    RegDeleteKeyValueW: 'int RegDeleteKeyValueW(intptr_t, str16, str16)',
    OpenProcessToken: 'int OpenProcessToken(intptr_t, uint32, void *)',
    GetTokenInformation: 'int GetTokenInformation(intptr_t, int, void *, uint32, void *)',
    GetKernelObjectSecurity:
      'int GetKernelObjectSecurity(intptr_t, uint32, void *, uint32, void *)',
    SetKernelObjectSecurity: 'int SetKernelObjectSecurity(intptr_t, uint32, void *)',
  },
} as const

type Libraries = typeof LIBRARIES
type Name = { [File in keyof Libraries]: keyof Libraries[File] }[keyof Libraries]
type SystemCall = (...args: unknown[]) => unknown

/** A message from the system's table, with its placeholders left in. */
const SYSTEM_MESSAGE_AS_IS = 0x1200

const loaded = new Map<Name, SystemCall>()

/** Loaded on first use, since the bundle has no Koffi for Linux. */
function koffi(): typeof import('koffi') {
  return require('koffi')
}

function load(name: Name): SystemCall {
  const [found] = Object.entries(LIBRARIES).flatMap(([file, calls]) => {
    const prototype = (calls as Partial<Record<Name, string>>)[name]
    return prototype ? [koffi().load(file).func(prototype)] : []
  })
  if (!found) throw new Error(`${name} is not declared.`)
  loaded.set(name, found)
  return found
}

export function call(name: Name, ...args: unknown[]): number {
  // Before the first call, since loading it afterwards would clear the error.
  if (!loaded.has('GetLastError')) load('GetLastError')
  return Number((loaded.get(name) ?? load(name))(...args))
}

/** For just after a call that failed. */
export function lastError(): number {
  return call('GetLastError')
}

/** Windows' own words for an error, in the user's language. Some of them name a file. */
export function describeError(code: number, file: string): string {
  const text = Buffer.alloc(2048)
  const length = call(
    'FormatMessageW',
    SYSTEM_MESSAGE_AS_IS,
    null,
    code,
    0,
    text,
    text.length / 2,
    null,
  )
  const words = text.toString('utf16le', 0, 2 * length).replace('%1', () => file)
  return `${words.trim()} (error ${code})`.trim()
}

export function closing<T>(handle: Handle, use: (handle: Handle) => T): T {
  try {
    return use(handle)
  } finally {
    call('CloseHandle', handle)
  }
}

/** Windows passes one line, and programs split it by these rules. */
export function splitCommandLine(line: string): string[] {
  // For an empty line the call gives this program's own path.
  if (line === '') return []
  const count = Buffer.alloc(4)
  const words = (loaded.get('CommandLineToArgvW') ?? load('CommandLineToArgvW'))(line, count)
  if (!words) return []
  try {
    // One at a time: given a count, Koffi would read one string of that length.
    const wordAt = (_: unknown, at: number): string => koffi().decode(words, 8 * at, 'str16')
    return Array.from({ length: count.readInt32LE() }, wordAt)
  } finally {
    call('LocalFree', words)
  }
}
