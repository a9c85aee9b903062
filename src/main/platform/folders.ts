import { constants } from 'node:fs'
import { access, stat } from 'node:fs/promises'
import { isAbsolute, resolve } from 'node:path'
import { HostError, messageOf } from '../../shared/protocol/messages'
import { within } from '../base/async'
import { errorCode } from '../base/files'
import { withHome } from '../base/home'
import { pathsAnswer } from './path-probe'

/** For a folder that hangs though no probe could show it. */
const FOLDER_LIMIT_MS = 10_000
const NO_ANSWER = 'does not answer'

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
export async function folderProblem(path: string): Promise<string | null> {
  if (!(await pathsAnswer([resolve(path)]))) return NO_ANSWER
  return within(FOLDER_LIMIT_MS, inspect(path), NO_ANSWER)
}

/** What keeps a file or folder from being read, worded to follow the path. */
export async function pathProblem(path: string): Promise<string | null> {
  if (!(await pathsAnswer([path]))) return NO_ANSWER
  const problem = access(path, constants.R_OK).then(
    () => null,
    (error: unknown) =>
      ['ENOENT', 'ENOTDIR'].includes(errorCode(error))
        ? 'does not exist'
        : `cannot be read (${errorCode(error)})`,
  )
  return within(FOLDER_LIMIT_MS, problem, NO_ANSWER)
}

/** A folder that a client asked for, normalised. It may start with `~`. */
export async function requireFolder(wanted: string): Promise<string> {
  const path = withHome(wanted)
  const problem = isAbsolute(path) ? await folderProblem(path) : 'is not a full path'
  if (problem) throw new HostError('invalid', `${path} ${problem}.`)
  return resolve(path)
}
