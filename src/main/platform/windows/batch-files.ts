// Windows can start a batch file only through cmd, which reads its arguments as commands.
import { readFileSync } from 'node:fs'
import { win32 } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import type { Environment, ProgramStart } from '../contract/programs'
import { cmdProgram } from './hooks'
import { readPackageShim } from './package-shim'
import { quoteForCmd } from './quote'

const LONGEST_CMD_LINE = 8000
/** Yarn's shims lead to other shims. */
const MOST_SHIMS = 4

export interface ProgramFiles {
  find(word: string): string | null
  read(file: string): string
}

export function readBatchFile(file: string): string {
  return readFileSync(file, 'utf8')
}

function isBatchFile(file: string): boolean {
  return /\.(cmd|bat)$/i.test(file)
}

function withNodePath(env: Environment, [alone, joined = alone]: string[]): Environment {
  const { NODE_PATH: given } = env
  const NODE_PATH = given ? joined?.replace('%NODE_PATH%', () => given) : alone
  return NODE_PATH ? { ...env, NODE_PATH } : env
}

/** What a package's shim would start. Any other program is given back as it is. */
export function pastPackageShims(
  start: ProgramStart,
  files: ProgramFiles,
  depth = 0,
): ProgramStart {
  if (!isBatchFile(start.file) || depth === MOST_SHIMS) return start
  const shim = readPackageShim(files.read(start.file), win32.dirname(start.file))
  const file = shim && ((shim.preferred && files.find(shim.preferred)) || files.find(shim.program))
  if (!shim || !file) return start
  const env = withNodePath(start.env, shim.nodePaths)
  return pastPackageShims({ file, args: [...shim.args, ...start.args], env }, files, depth + 1)
}

/** What in these arguments would not arrive as it was written. */
function hazardIn(text: string, script: string): string | null {
  if (/[\r\n]/.test(text)) return 'a new line'
  if (text.includes('!') && /enabledelayedexpansion/i.test(script)) return '"!"'
  if (/[%^]/.test(text) && /\bcall\b.*%[*~\d]/i.test(script)) return '"%" or "^"'
  return null
}

/** The line for cmd. Throws where an argument cannot be made safe. */
export function lineForCmd({ file, args }: ProgramStart, files: ProgramFiles): string {
  const line = [`"${file}"`, ...args.map(quoteForCmd)].join(' ')
  const script = isBatchFile(file) ? files.read(file) : ''
  const quotedParts = script.match(/"[^"\n]*"/g) ?? []
  // Inside the script's own quotes, ours would end the quoting instead of starting it.
  const isRequoted =
    /[&|<>^]/.test(args.join('')) && quotedParts.some((part) => /%[*1-9]/.test(part))
  const hazard =
    line.length > LONGEST_CMD_LINE
      ? `more than ${LONGEST_CMD_LINE} characters`
      : (hazardIn(args.join(' '), script) ?? (isRequoted ? '"&", "|", "<", ">" or "^"' : null))
  if (!hazard) return line
  throw new HostError(
    'invalid',
    `${file} is a batch file, and cannot be given arguments with ${hazard}. Name the program that it starts instead.`,
  )
}

export function windowsStart(wanted: ProgramStart, files: ProgramFiles): ProgramStart {
  const start = pastPackageShims(wanted, files)
  if (!isBatchFile(start.file)) return start
  // cmd expands variables once, so a `%PATH%` inside this one stays as it is.
  const env = { ...start.env, REPRISE_BATCH: lineForCmd(start, files) }
  return { file: cmdProgram(), args: ['/d', '/v:off', '/c', '%REPRISE_BATCH%'], env }
}
