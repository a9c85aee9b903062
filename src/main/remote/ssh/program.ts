// The system's ssh, and the options that a link cannot do without.
import { spawn } from 'node:child_process'
import { findProgram } from '../../platform/programs'
import { withoutPtys } from '../../platform/pty'
import { LinkError } from '../link-contract'
import { printable } from '../shell/marks'
import { LOG_ACCEPTED_KEY } from './approval'

export interface SshProgram {
  file: string
  env: Record<string, string>
  /** They go before the user's, since ssh keeps the first value that it is given. */
  options: string[]
}

const COMMAND_LIMIT_MS = 10_000

/** None of these touches how a host or a user is identified. */
const OVERRIDES = [
  'RequestTTY=no',
  'RemoteCommand=none',
  'ControlPersist=no',
  // The reasons for a failure are read from what ssh prints.
  'LogLevel=INFO',
]
/** An older ssh would refuse these, and its user's config cannot have them either. */
const OVERRIDES_SINCE_8_7 = [
  'SessionType=default',
  'StdinNull=no',
  'ForkAfterAuthentication=no',
  LOG_ACCEPTED_KEY,
]

/** For the commands of ssh that need no network. */
export function runBriefly(
  { file, env }: Pick<SshProgram, 'file' | 'env'>,
  args: string[],
): Promise<{ succeeded: boolean; words: string }> {
  const child = spawn(file, args, {
    env,
    stdio: withoutPtys(['ignore', 'ignore', 'pipe']),
    timeout: COMMAND_LIMIT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  })
  let words = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    words += text
  })
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ succeeded: false, words: error.message }))
    child.on('close', (code) => resolve({ succeeded: code === 0, words: printable(words).trim() }))
  })
}

export async function findSsh(env: Record<string, string>): Promise<SshProgram> {
  const file = findProgram('ssh', env, '.')
  if (!file) throw new LinkError('lasting', 'There is no ssh on your PATH. Install OpenSSH.')
  const { words } = await runBriefly({ file, env }, ['-V'])
  const [, major, minor] = /OpenSSH\D*(\d+)\.(\d+)/.exec(words) ?? []
  const isOlderThan = (version: number): boolean => Number(major) * 100 + Number(minor) < version
  const overrides = isOlderThan(807) ? OVERRIDES : [...OVERRIDES, ...OVERRIDES_SINCE_8_7]
  return {
    file,
    // Before SSH_ASKPASS_REQUIRE, ssh used its askpass only if there seemed to be a display.
    env: isOlderThan(804) ? { DISPLAY: 'none', ...env } : env,
    options: overrides.flatMap((option) => ['-o', option]),
  }
}
