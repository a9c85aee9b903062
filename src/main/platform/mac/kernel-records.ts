// Reads what the kernel tells of one process. The layouts are the same on x64 and Arm64.
import { basename } from 'node:path'

/** `kinfo_proc` in sys/sysctl.h: its size, and where `p_pid` and `p_sigignore` are. */
const PROCESS_RECORD = { bytes: 648, pidAt: 40, ignoredSignalsAt: 232 }
const SIGHUP_BIT = 1

/** `proc_vnodepathinfo` in sys/proc_info.h: the current folder, and then the root. */
export const FOLDER_RECORD_BYTES = 2352
const FOLDER_PATH = { from: 152, to: 152 + 1024 }

/** The kernel's notes to the loader follow the environment, not always with a gap between. */
const LOADER_NOTE =
  /^(pfz|stack_guard|malloc_entropy|ptr_munge|main_stack|executable_(file|cdhash|boothash)|dyld_file|arm64e_abi|th_port)=/

/** Null for a record that is not laid out as expected. */
export function ignoresHangupIn(record: Buffer, pid: number): boolean | null {
  const { bytes, pidAt, ignoredSignalsAt } = PROCESS_RECORD
  if (record.length !== bytes || record.readInt32LE(pidAt) !== pid) return null
  return (record.readUInt32LE(ignoredSignalsAt) & SIGHUP_BIT) !== 0
}

export function folderIn(record: Buffer): string | null {
  return record.toString('utf8', FOLDER_PATH.from, FOLDER_PATH.to).split('\0')[0] || null
}

/**
 * A program that sets its title writes it over its arguments, and their count stays. A long title
 * leaves too few ends of strings, and counting on would take variables, secrets too, for arguments.
 */
function isTitle(program: string, [first = '', ...rest]: string[]): boolean {
  if (rest.every((word) => word === '')) return true
  return basename(first) !== basename(program) && rest.every((word) => /^$|^[^\s=/-]+=/.test(word))
}

/**
 * Reads the count of arguments, and then strings that each end in a NUL: the program's path, some
 * padding, the arguments and the variables. Apple's own programs, its shells too, show no variables.
 */
export function argumentsIn(record: Buffer): { argv: string[]; variables: string[] } {
  const [program = '', ...padded] = record.toString('utf8', 4).split('\0')
  const words = withoutLeadingGaps(padded)
  const declared = record.length < 4 ? 0 : Math.max(record.readInt32LE(0), 0)
  const count = isTitle(program, words.slice(0, declared)) ? Math.min(declared, 1) : declared
  const rest = withoutLeadingGaps(words.slice(count))
  const end = rest.findIndex((word) => word === '' || LOADER_NOTE.test(word))
  return { argv: words.slice(0, count), variables: end < 0 ? rest : rest.slice(0, end) }
}

function withoutLeadingGaps(words: string[]): string[] {
  const first = words.findIndex(Boolean)
  return first < 0 ? [] : words.slice(first)
}
