// Which names are those of secrets, and which values are harmless under any name.

const SECRET_NAME =
  /secret|token(?!s|iz)|passw|passphrase|credential|cookie|authorization|(^|[_.-])(key|auth|pat|dsn|headers)$|(api|access|account|private|signing|master|encryption)[_-]?key/i

/** `DBPASS` and `smtpPass`, but not the English words that end so, nor `SSH_ASKPASS`. */
const ENDS_IN_PASS =
  /(?<!by|com|sur|tres|over|under|multi|low|high|band|ask|sub|render|one|two|first|second|single|no[_-]?)pass$/i

/** For variables alone: as parts of a flag, these words mean other things. */
const SECRET_VARIABLE = /(^|_)(KEY|PASS|PAT)[_\d]|_PW$|WEBHOOK(_URL)?$|^(BW|OP)_SESSION/

/** Code has `tokenCount`, `key` and `headers` everywhere. These endings are seldom anything else. */
const PLAINLY_SECRET_NAME =
  /(secret|token|passw(or)?d|passphrase|pwd|\wpass|(api|access|account|private|secret|signing|master|encryption)[_-]?key)$/i

/** Switches, counts, paths of files and names of variables are harmless whatever they are called. */
function isHarmless(value: string): boolean {
  if (/^[A-Z][A-Z_]*_(KEY|TOKEN)$/.test(value)) return true
  return /^(|\d{1,3}|true|false|yes|no|on|off|[~.]?\/[\w./ -]*\.\w+)$/i.test(value)
}

export function hasSecretName(name: string): boolean {
  if (name.startsWith('--no-')) return false
  return (
    SECRET_NAME.test(name) ||
    ENDS_IN_PASS.test(name) ||
    SECRET_VARIABLE.test(name) ||
    /pwd$/i.test(name)
  )
}

export function hasPlainlySecretName(name: string): boolean {
  return PLAINLY_SECRET_NAME.test(name)
}

/** `PWD` is a password in a connection string, and the working folder in a shell. */
export function isSecretByName(name: string, value: string): boolean {
  const isFolder =
    /pwd$/i.test(name) &&
    !/(sql|db|admin|root|user)_?pwd$/i.test(name) &&
    /^([~.]?\/|[a-z]:[\\/])/i.test(value)
  return hasSecretName(name) && !isHarmless(value) && !isFolder
}
