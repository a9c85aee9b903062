// What looks secret is named in records and logs, never written to them.
import { createHash } from 'node:crypto'

export const SECRET_MASK = '<secret>'

const SECRET_NAME =
  /secret|token(?!s|iz)|passw|passphrase|credential|cookie|authorization|apikey|(^|[_.-])(key|auth|pass|pat|dsn|headers)$|(api|access|private)[_-]key/i

/** For variables alone: as parts of a flag, these words mean other things. */
const SECRET_VARIABLE =
  /(^|_)(KEY|PASS|PAT)[_\d]|(^MYSQL|^DB|ADMIN|ROOT|USER)_PWD$|_PW$|WEBHOOK(_URL)?$|^(BW|OP)_SESSION/

const SECRET_VALUES = [
  /\b(sk|pk|rk)[-_][\w-]{16,}/g,
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|AIza)[\w-]{16,}/g,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*/g,
  /\bBearer [\w.~+/=-]{8,}/g,
  /(?<=:\/\/[^\s/:@]{0,200}:)[^\s/@]+(?=@)/g,
]

/** `name=value` or `"name": "value"` inside a longer text, such as JSON or a URL. */
const NAMED_VALUE = /(?<![\w.-])([\w.-]{1,80})["']?\s?[=:]\s?["']?(?=([^\s"',&}]{1,200}))/g

/** Switches, counts, paths of files and names of variables are harmless whatever they are called. */
function isHarmless(value: string): boolean {
  if (/^[A-Z][A-Z_]*_(KEY|TOKEN)$/.test(value)) return true
  return /^(|\d{1,3}|true|false|yes|no|on|off|[~.]?\/[\w./ -]*\.\w+)$/i.test(value)
}

function isRandomLooking(word: string): boolean {
  if (!/^[\w+=]{32,}$/.test(word)) return false
  return /[a-z]/.test(word) && /[A-Z]/.test(word) && (word.match(/\d/g)?.length ?? 0) >= 3
}

export function maskSecretsIn(text: string): string {
  const named = [...text.matchAll(NAMED_VALUE)].flatMap(([, name = '', value = '']) =>
    SECRET_NAME.test(name) && !isHarmless(value) ? value : [],
  )
  return [...SECRET_VALUES, ...named]
    .reduce<string>((masked, secret) => masked.replaceAll(secret, SECRET_MASK), text)
    .replace(/[\w+=]{32,}/g, (word) => (isRandomLooking(word) ? SECRET_MASK : word))
}

export function isSecret(name: string, value: string): boolean {
  const isNamedSo = SECRET_NAME.test(name) || SECRET_VARIABLE.test(name)
  return (isNamedSo && !isHarmless(value)) || maskSecretsIn(value) !== value
}

/** Passwords behind flags that do not say so: `curl -u name:word`, `mysql -pword`, `sshpass -p word`. */
function isPasswordInDisguise([program = '']: string[], before: string, word: string): boolean {
  if (/^(-u|--user)$/.test(before) && /^\D[^:]*:\D/.test(word)) return true
  if (/(^|\/)(mysql|mariadb)[\w-]*$/.test(program)) return /^-p./.test(word)
  return /(^|\/)sshpass$/.test(program) && (before === '-p' || /^-p./.test(word))
}

/** Each secret argument becomes the mask, or `--flag=` and the mask, so positions hold. */
export function maskArguments(argv: string[]): string[] {
  return argv.map((word, index) => {
    const [, joinedName, joinedValue = ''] = /^(--?[\w-]+|[A-Z_][A-Z\d_]*)=(.*)$/s.exec(word) ?? []
    if (joinedName) return isSecret(joinedName, joinedValue) ? `${joinedName}=${SECRET_MASK}` : word
    const before = argv[index - 1] ?? ''
    const flag = /^--?[\w-]+$/.test(before) && !word.startsWith('-') ? before : ''
    return isSecret(flag, word) || isPasswordInDisguise(argv, before, word) ? SECRET_MASK : word
  })
}

/** Enough to tell one account's key from another's, and far too little to recover it. */
export function fingerprint(salt: string, value: string): string {
  return createHash('sha256').update(salt).update(value).digest('hex').slice(0, 6)
}
