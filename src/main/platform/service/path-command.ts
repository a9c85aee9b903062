// The `reprise` command on the user's PATH.
import { lstatSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname } from 'node:path'
import { errorCode, writePrivateFile } from '../../base/files'
import { findProgram, pathEntries } from '../programs'
import { system } from '../this-system'
import { commandLaunch, type SetupContext } from './launch'
import { isSameFile } from './same-file'

const MAX_SCRIPT_BYTES = 16_384

const { file: commandFile, header, script, pathAdvice } = system.startup.command

function commandOwner(): 'nobody' | 'reprise' | 'another' {
  try {
    const stat = lstatSync(commandFile())
    const isScript = stat.isFile() && stat.size <= MAX_SCRIPT_BYTES
    const isOurs = isScript && readFileSync(commandFile(), 'utf8').startsWith(header)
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
      : `${folder} is not on your PATH, so your shell will not find ${file}. ${pathAdvice}`
  return { command: true, warnings: [warning] }
}

export function installCommand(context: SetupContext): void {
  const file = commandFile()
  if (commandOwner() === 'another') {
    throw new Error(`${file} is another program. Move it away and try again`)
  }
  // With the usual permissions, as other programs share the folder.
  mkdirSync(dirname(file), { recursive: true })
  writePrivateFile(file, script(commandLaunch(context)), 0o755)
}

export function removeCommand(): void {
  if (commandOwner() === 'reprise') rmSync(commandFile())
}
