// What looks secret is named in records and logs, never written to them.
import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { isSecretByName } from './secret-names'
import { isLogin, secretSpansIn } from './secret-spans'

export const SECRET_MASK = '<secret>'

/** For prompts, titles and logs. It takes linear time, and leaves ordinary prose and code alone. */
export function maskSecretsIn(text: string): string {
  let masked = ''
  let done = 0
  for (const [start, end] of secretSpansIn(text, 'prose').sort(([a], [b]) => a - b)) {
    if (start >= done) masked += text.slice(done, start) + SECRET_MASK
    done = Math.max(done, end)
  }
  return masked + text.slice(done)
}

/** For a variable, or a flag and its value. */
export function isSecret(name: string, value: string): boolean {
  return isSecretByName(name, value) || secretSpansIn(value, 'setting').length > 0
}

/** Passwords behind flags that do not say so: `curl -u name:word`, `mysql -pword`, `sshpass -p word`. */
function isPasswordInDisguise(argv: string[], index: number): boolean {
  const [before = '', word = ''] = [argv[index - 1], argv[index]]
  const runs = (program: RegExp): boolean =>
    argv.slice(0, index).some((earlier) => program.test(basename(earlier)))
  const joined = /^(?:-u|--(?:proxy-)?user=)(.+)$/s.exec(word)?.[1]
  const login = /^(-[a-zA-Z]*u|--(proxy-)?user)$/.test(before) ? word : joined
  if (login && isLogin(login, `${argv.slice(0, index).join(' ')} `)) return true
  if (/^-p./.test(word)) return runs(/^(mysql|mariadb)[\w-]*$/) || basename(before) === 'sshpass'
  if (before === '-a') return runs(/^redis-cli$/)
  return (
    before === '-p' &&
    (basename(argv[index - 2] ?? '') === 'sshpass' ||
      (runs(/^(docker|podman)$/) && argv[1] === 'login'))
  )
}

/** Each secret argument becomes the mask, or `--flag=` and the mask, so positions hold. */
export function maskArguments(argv: string[]): string[] {
  return argv.map((word, index) => {
    const [, joinedName, joinedValue = ''] = /^(--?[\w-]+|[A-Z_][A-Z\d_]*)=(.*)$/s.exec(word) ?? []
    if (isPasswordInDisguise(argv, index))
      return joinedName?.startsWith('--') ? `${joinedName}=${SECRET_MASK}` : SECRET_MASK
    if (joinedName) return isSecret(joinedName, joinedValue) ? `${joinedName}=${SECRET_MASK}` : word
    const before = argv[index - 1] ?? ''
    const flag = /^--?[\w-]+$/.test(before) && !word.startsWith('-') ? before : ''
    return isSecret(flag, word) ? SECRET_MASK : word
  })
}

/** Enough to tell one account's key from another's, and far too little to recover it. */
export function fingerprint(salt: string, value: string): string {
  return createHash('sha256').update(salt).update(value).digest('hex').slice(0, 6)
}
