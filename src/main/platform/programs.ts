import { basename, delimiter, resolve } from 'node:path'
import type { Environment, ProgramStart } from './contract/programs'
import { isExecutable } from './executable'
import { system } from './this-system'

export { IN_ANY_SH as FORWARD_IN_CONTAINER } from './posix/hooks'
export { quoteForSh } from './posix/quote'
export { isInteractiveShell, programName, SHELL_NAMES } from './program-names'

export const {
  shellLine,
  commandScript,
  readLoginEnvironment,
  lines: lineSyntax,
  shells: shellRules,
} = system.programs
export const {
  forward: forwardCommand,
  forwarderArgv,
  standingForward,
  hookFields,
  variables: hookVariables,
} = system.hooks

export function pathEntries(path: string | undefined): string[] {
  return (path ?? '').split(delimiter).filter(Boolean)
}

export function joinPath(entries: string[]): string {
  return [...new Set(entries)].join(delimiter)
}

/** Finds a program as a shell in `cwd` with this environment would. */
export function findProgram(word: string, env: Environment, cwd: string): string | null {
  const folders = basename(word) === word ? pathEntries(env.PATH) : ['.']
  const endings = system.programs.endings(word, env)
  const candidates = folders.flatMap((folder) =>
    endings.map((ending) => resolve(cwd, folder, word + ending)),
  )
  return candidates.find(isExecutable) ?? null
}

/**
 * What to spawn for a program that was found. On Windows a batch file would read its arguments as
 * commands, so this gives the program behind it, or a safe way through cmd, or throws.
 */
export function startOf(wanted: ProgramStart, cwd: string): ProgramStart {
  return system.programs.startOf(wanted, (word) => findProgram(word, wanted.env, cwd))
}

export function defaultShell(env: Environment): string {
  return system.programs.defaultShell(env, (word) => findProgram(word, env, '.'))
}

/** Where no desktop session has read the profile, on macOS and over ssh, a shell must log in. */
export const SHELLS_LOG_IN = process.platform === 'darwin' || process.env.REPRISE_REMOTE === '1'

/** Windows spells it `Path`, and a plain object does not ignore case as `process.env` does. */
export function plainEnvironment(env: NodeJS.ProcessEnv): Environment {
  const entries = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : [[system.programs.variableName(name), value]],
  )
  return Object.fromEntries(entries)
}

/** Windows has no `sh`, `exec` or job control. */
export const IS_POSIX = process.platform !== 'win32'
