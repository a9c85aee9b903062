import { constants } from 'node:fs'
import { access, stat } from 'node:fs/promises'
import { isAbsolute, resolve } from 'node:path'
import { HostError, messageOf } from '../../shared/protocol/messages'
import { within } from './async'
import { errorCode } from './files'
import { withHome } from './home'

/** A folder on a mount that has gone away can hang for minutes. */
const FOLDER_LIMIT_MS = 10_000

async function inspect(path: string): Promise<string | null> {
  try {
    if (!(await stat(path)).isDirectory()) return 'is not a folder'
    await access(path, constants.X_OK)
    return null
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return 'does not exist'
    return `cannot be entered (${errorCode(error) || messageOf(error)})`
  }
}

/** What keeps a process from starting there, worded to follow the path. */
export function folderProblem(path: string): Promise<string | null> {
  return within(FOLDER_LIMIT_MS, inspect(path), 'does not answer')
}

/** A folder that a client asked for, normalised. It may start with `~`. */
export async function requireFolder(wanted: string): Promise<string> {
  const path = withHome(wanted)
  const problem = isAbsolute(path) ? await folderProblem(path) : 'is not a full path'
  if (problem) throw new HostError('invalid', `${path} ${problem}.`)
  return resolve(path)
}
