// The system's wsl.exe, and the distributions that it knows.
import { execFile } from 'node:child_process'
import { HostError } from '../../../shared/protocol/messages'
import { findProgram } from '../../platform/programs'
import { WSL_NAME } from './destination'
import { decodeWslText } from './failures'

export interface WslProgram {
  file: string
  env: Record<string, string>
}

/** Where WSL is not installed, wsl.exe may offer to install it, and wait a minute for a key. */
const LIST_LIMIT_MS = 10_000

export function findWsl(env: Record<string, string>): WslProgram | null {
  const file = findProgram('wsl.exe', env, '.')
  // Its own warnings then have the encoding of the Linux output that they are mixed with.
  return file ? { file, env: { ...env, WSL_UTF8: '1' } } : null
}

/** Container tools keep distributions of their own, which are no place for a user's work. */
function isForUsers(name: string): boolean {
  return WSL_NAME.test(name) && !/^(docker|rancher)-desktop(-data)?$/.test(name)
}

/** Starts none of them. Empty on a machine with no wsl.exe; rejects if wsl.exe gives no list. */
export async function listDistributions(env: Record<string, string>): Promise<string[]> {
  const wsl = findWsl(env)
  if (!wsl) return []
  const options = { env: wsl.env, timeout: LIST_LIMIT_MS, windowsHide: true }
  return new Promise((resolve, reject) => {
    // Only the quiet list has no heading and no "(Default)", which are in the user's language.
    const args = ['--list', '--quiet']
    execFile(wsl.file, args, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
      const text = decodeWslText(stdout)
      if (!error) return resolve(text.split('\n').filter(isForUsers))
      const cause = error.killed ? 'It did not answer.' : error.message
      const words = text || decodeWslText(stderr) || cause
      reject(new HostError('failed', `wsl.exe did not list its distributions. ${words}`))
    })
  })
}
