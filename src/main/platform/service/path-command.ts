// The `reprise` command in ~/.local/bin.
import { lstatSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { errorCode, writePrivateFile } from '../../base/files'
import { findProgram, IS_POSIX, pathEntries, quoteForSh } from '../programs'
import { commandLaunch, type SetupContext } from './launch'
import { isSameFile } from './same-file'

const HEADER = '#!/bin/sh\n# Written by Reprise, which may replace or remove it.\n'
const MAX_SCRIPT_BYTES = 16_384

function commandFile(): string {
  return join(homedir(), '.local/bin/reprise')
}

function commandOwner(): 'nobody' | 'reprise' | 'another' {
  try {
    const stat = lstatSync(commandFile())
    const isScript = stat.isFile() && stat.size <= MAX_SCRIPT_BYTES
    const isOurs = isScript && readFileSync(commandFile(), 'utf8').startsWith(HEADER)
    return isOurs ? 'reprise' : 'another'
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(errorCode(error)) ? 'nobody' : 'another'
  }
}

export function reportCommand({ loginEnv }: SetupContext): {
  command: boolean
  warnings: string[]
} {
  if (commandOwner() !== 'reprise') return { command: false, warnings: [] }
  const file = commandFile()
  const folder = dirname(file)
  const found = findProgram('reprise', loginEnv, homedir())
  if (found && isSameFile(found, file)) return { command: true, warnings: [] }
  const isOnPath = pathEntries(loginEnv.PATH).some((entry) => isSameFile(entry, folder))
  const warning =
    found && isOnPath
      ? `"reprise" runs ${found}, not ${file}. Put ${folder} earlier on your PATH.`
      : `${folder} is not on your PATH, so your shell will not find ${file}. If a new login ` +
        "does not add the folder, add it in your shell's profile."
  return { command: true, warnings: [warning] }
}

export function installCommand(context: SetupContext): void {
  if (!IS_POSIX) throw new Error('this works only on Linux and macOS')
  const file = commandFile()
  if (commandOwner() === 'another') {
    throw new Error(`${file} is another program. Move it away and try again`)
  }
  const { argv, env } = commandLaunch(context)
  const exports = Object.entries(env).map(
    ([name, value]) => `export ${name}=${quoteForSh(value)}\n`,
  )
  const script = `${HEADER}${exports.join('')}exec ${argv.map(quoteForSh).join(' ')} "$@"\n`
  // With the usual permissions, as other programs share the folder.
  mkdirSync(dirname(file), { recursive: true })
  writePrivateFile(file, script, 0o755)
}

export function removeCommand(): void {
  if (commandOwner() === 'reprise') rmSync(commandFile())
}
