// The keys, sign-in rules and configuration of a test's sshd, and of the client that reaches it.
import { execFileSync, spawn } from 'node:child_process'
import { createHmac } from 'node:crypto'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Account } from './account'
import { LOOPBACK, randomPort } from './link'
import { SYSTEM_ENV } from './system'

export type SignIn = 'key' | 'password-and-code' | 'passphrase'

export const PASSWORD = 'correct horse $taple'
export const PASSPHRASE = 'open "sesame" 42'

/** The same secret, as bytes and in base 32. */
const CODE_SECRET = { bytes: '12345678901234567890', base32: 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ' }

/** The six digits that an authenticator app would show now (RFC 6238). */
export function currentCode(): string {
  const step = Buffer.alloc(8)
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)))
  const mac = createHmac('sha1', CODE_SECRET.bytes).update(step).digest()
  const number = mac.readUInt32BE(mac.readUInt8(19) & 0xf) & 0x7fffffff
  return String(number % 1_000_000).padStart(6, '0')
}

export function passwordHash(): string {
  const options = { input: PASSWORD, encoding: 'utf8' } as const
  return execFileSync('openssl', ['passwd', '-6', '-stdin'], options).trim()
}

function writeLines(path: string, lines: string[], mode = 0o644): string {
  writeFileSync(path, `${lines.join('\n')}\n`, { mode })
  return path
}

/** Asks for the password and then a code. A code may be reused, and lasts longer than any test. */
export function pamRules(folder: string): string {
  const settings = [CODE_SECRET.base32, '" WINDOW_SIZE 99', '" TOTP_AUTH']
  const secret = writeLines(join(folder, 'code-secret'), settings, 0o600)
  return [
    'auth requisite pam_unix.so nodelay',
    `auth required pam_google_authenticator.so user=root secret=${secret}`,
    'account required pam_permit.so',
    'session required pam_permit.so\n',
  ].join('\n')
}

export function makeKey(folder: string, name: 'host-key' | 'identity', passphrase = ''): void {
  const path = join(folder, name)
  for (const file of [path, `${path}.pub`]) rmSync(file, { force: true })
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-C', name, '-N', passphrase, '-f', path])
}

export function writeServerConfig(
  folder: string,
  { name, machine }: Account,
  signIn: SignIn,
  banner: string | undefined,
): void {
  const usesPam = signIn === 'password-and-code'
  const variables = Object.entries(machine.env)
    .filter(([variable]) => variable !== 'TERM')
    .map(([variable, value]) => JSON.stringify(`${variable}=${value}`))
  writeLines(join(folder, 'sshd_config'), [
    `ListenAddress ${LOOPBACK}`,
    `HostKey ${join(folder, 'host-key')}`,
    `AuthorizedKeysFile ${join(folder, 'identity.pub')}`,
    `AllowUsers ${name}`,
    `AuthenticationMethods ${usesPam ? 'keyboard-interactive' : 'publickey'}`,
    `KbdInteractiveAuthentication ${usesPam ? 'yes' : 'no'}`,
    ...(usesPam ? ['UsePAM yes'] : []),
    'PasswordAuthentication no',
    'PidFile none',
    // The keys are under /tmp, which anyone can write to.
    'StrictModes no',
    'PermitUserRC no',
    'PrintMotd no',
    'MaxStartups 100',
    'AllowAgentForwarding yes',
    'AllowTcpForwarding yes',
    'Subsystem sftp internal-sftp',
    `SetEnv ${variables.join(' ')}`,
    ...(banner ? [`Banner ${writeLines(join(folder, 'banner'), [banner])}`] : []),
  ])
}

interface ClientOptions {
  alias: string
  user: string
  port: number
  knownHost: boolean
}

/** Several of these can be joined or included, as each speaks only of its own machine. */
export function writeClientConfig(folder: string, options: ClientOptions): string {
  const { alias, user, port, knownHost } = options
  const hostKey = readFileSync(join(folder, 'host-key.pub'), 'utf8')
  writeFileSync(join(folder, 'known_hosts'), knownHost ? `[${LOOPBACK}]:${port} ${hostKey}` : '')
  return writeLines(join(folder, 'ssh_config'), [
    `Host ${alias}`,
    `  HostName ${LOOPBACK}`,
    `  Port ${port}`,
    `  User ${user}`,
    `Host ${alias} ${LOOPBACK}`,
    `  IdentityFile ${join(folder, 'identity')}`,
    '  IdentitiesOnly yes',
    `  UserKnownHostsFile ${join(folder, 'known_hosts')}`,
    '  GlobalKnownHostsFile /dev/null',
    '  UpdateHostKeys no',
  ])
}

export interface Sshd {
  log(): string
  pid: number
  port: number
}

/** @param prefix words that put it on the remote machine */
export async function startSshd(folder: string, prefix: string[]): Promise<Sshd> {
  for (;;) {
    const port = randomPort()
    const words = ['/usr/sbin/sshd', '-D', '-e', '-f', join(folder, 'sshd_config'), '-p', `${port}`]
    const [program = '', ...args] = [...prefix, ...words]
    const sshd = spawn(program, args, { env: SYSTEM_ENV, stdio: ['ignore', 'ignore', 'pipe'] })
    let output = ''
    const listens = await new Promise<boolean>((resolve, reject) => {
      sshd.on('error', reject).on('close', () => resolve(false))
      sshd.stderr.on('data', (text) => {
        output += text
        if (output.includes('Server listening')) resolve(true)
      })
    })
    if (listens && sshd.pid) return { pid: sshd.pid, port, log: () => output }
    if (!output.includes('Address already in use')) throw new Error(`sshd did not start: ${output}`)
  }
}
