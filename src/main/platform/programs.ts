import { accessSync, constants, statSync } from 'node:fs'
import { userInfo } from 'node:os'
import { basename, delimiter, resolve } from 'node:path'

type Environment = Record<string, string>

const isWindows = process.platform === 'win32'

export const SHELL_NAMES = ['bash', 'zsh', 'fish', 'sh', 'dash', 'ksh', 'nu', 'tcsh', 'pwsh']

/** `/usr/bin/zsh`, `-zsh` (a login shell) and `zsh.exe` are all `zsh`. */
export function programName(word: string): string {
  return basename(word)
    .replace(/^-/, '')
    .replace(/\.(exe|cmd|bat)$/i, '')
}

export function pathEntries(path: string | undefined): string[] {
  return (path ?? '').split(delimiter).filter(Boolean)
}

export function joinPath(entries: string[]): string {
  return [...new Set(entries)].join(delimiter)
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** Finds a program as a shell in `cwd` with this environment would. */
export function findProgram(word: string, env: Environment, cwd: string): string | null {
  const folders = basename(word) === word ? pathEntries(env.PATH) : ['.']
  const endings = isWindows ? [...(env.PATHEXT ?? '.EXE;.CMD').split(';'), ''] : ['']
  const candidates = folders.flatMap((folder) =>
    endings.map((ending) => resolve(cwd, folder, word + ending)),
  )
  return candidates.find(isExecutable) ?? null
}

export function defaultShell(env: Environment): string {
  if (isWindows) return findProgram('pwsh', env, '.') ?? 'powershell.exe'
  const candidates = [env.SHELL, accountShell(), '/bin/bash']
  return candidates.find((shell) => shell && isExecutable(shell)) ?? '/bin/sh'
}

function accountShell(): string | null {
  try {
    return userInfo().shell
  } catch {
    // A container's user may have no account entry.
    return null
  }
}

/** Where no desktop session has read the profile, on macOS and over ssh, a shell must log in. */
export const SHELLS_LOG_IN = process.platform === 'darwin' || process.env.REPRISE_REMOTE === '1'

/** Windows spells it `Path`, and a plain object does not ignore case as `process.env` does. */
export function plainEnvironment(env: NodeJS.ProcessEnv): Environment {
  const entries = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : [[isWindows ? name.toUpperCase() : name, value]],
  )
  return Object.fromEntries(entries)
}

export function quoteForSh(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** The words that run a line of the user's own, which is meant for a shell. */
export function shellLine(line: string): string[] {
  return isWindows ? ['powershell', '-NoProfile', '-Command', line] : ['sh', '-c', line]
}

/** The shell command by which an agent's hook reaches the listener. */
export function forwardCommand(hooksFolder: string): string {
  return isWindows
    ? `"${resolve(hooksFolder, 'forward.cmd')}"`
    : `sh ${quoteForSh(resolve(hooksFolder, 'forward.sh'))} $PPID`
}

/** The same, as a command to start. */
export function forwarderArgv(hooksFolder: string, agentPid: number): string[] {
  return isWindows
    ? ['cmd', '/c', resolve(hooksFolder, 'forward.cmd')]
    : ['sh', resolve(hooksFolder, 'forward.sh'), String(agentPid)]
}

/** The same for a hook in the user's own config: outside a pane, or with Reprise gone, it does nothing. */
export const STANDING_FORWARD_COMMAND = isWindows
  ? 'if defined REPRISE_FORWARD "%REPRISE_FORWARD%\\forward.cmd"'
  : 'test -z "$REPRISE_FORWARD" || sh "$REPRISE_FORWARD/forward.sh" $PPID'

/** The name and text of a script that runs a bundle on this process's runtime. */
export function commandScript(bundle: string): [string, string] {
  if (isWindows)
    return [
      'reprise.cmd',
      `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"${process.execPath}" "${bundle}" %*\r\n`,
    ]
  return [
    'reprise',
    `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${[process.execPath, bundle].map(quoteForSh).join(' ')} "$@"\n`,
  ]
}

/** On Windows, hooks cannot learn their agent's pid, and there are no shims or job control. */
export const IS_POSIX = !isWindows
