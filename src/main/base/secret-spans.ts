// Finds secrets inside a text. A whole prompt passes through here on the host's thread, so every
// pattern either consumes what it reads or reads a bounded stretch: the time is linear.
import { hasPlainlySecretName, hasSecretName, isSecretByName } from './secret-names'

export type Span = [start: number, end: number]

/**
 * In a `setting`, which is an argument or a variable's value, a secret name is evidence enough.
 * In `prose`, which includes code, the value or the way it is written must look the part too.
 */
export type Kind = 'setting' | 'prose'

const KNOWN_SHAPES = [
  /\b(sk-(?!learn)|[spr]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{16,}/g,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
]
/** Identifiers begin so too: `pk_orders_by_customer`, `npm_config_registry`. */
const COMMON_PREFIX = /\b(?:[spr]k[-_]|hf_|npm_)([\w-]{16,})/g
const HEADER_VALUE =
  /\b(?:Bearer|[Aa]uthorization["']?: ?["']?(?:Basic|[Tt]oken)) ([\w.~+/=-]{8,})/dg
const NAME = /(?<![\w.-])([\w.-]{1,80})(?:\\?["'])?( ?[=:](?![=:>]) ?)(\\?["']|)/g
const FLAG_AND_VALUE =
  /(?<![\w-])(--?[a-z][\w-]{0,40})(\\?["'],\s{0,40}\\?["']| ["']?)([^\s"'\\-][^\s"'\\]*)/dg
const LOGIN_FLAG =
  /(?<![\w-])(?:-u|--user|--proxy-user)(?:\\?["'], ?\\?["']|[ =]["']?)([^\s"'\\]+)/dg
const PASSWORD_FLAG = /\b(?:(?:mysql|mariadb)[^\n|;&]{0,100}? -p|sshpass -p ?)["']?([^\s"']+)/dg
const URL_START = /:\/\/(?=([^\s"'`<>]{1,400}))/g

const QUOTED_VALUE = /[^"'\n]*?(?=\\?["']|\n|$)/y
const BARE_VALUE = /\{[^\s"'{}]{1,200}\}|[^\s"'`,;&})]*/y
/** A value is judged by this much of its start. */
const JUDGED_LENGTH = 200

/** `$TOKEN`, `${{ secrets.X }}`, `<your key>`, `...`: where a secret would go. */
function isPlaceholder(value: string): boolean {
  return /^(\$[{(]|\$[A-Za-z_]+$|\$$|\{\{|\{$|\{[A-Za-z_.]+\}$|\[|<|%[A-Za-z_]+%$|%s$|\.\.\.|…|\*+$|(null|None|undefined|value|VALUE)$|your[-_ ])/.test(
    value,
  )
}

/** Not a word, a type or an expression: `hunter2`, but not `string`, `Uint8Array` or `env.key2`. */
function looksMadeUp(value: string): boolean {
  const bare = value.replace(/[.:!?]+$/, '')
  const isCode =
    /^[!&*@]?[A-Za-z_$][\w$]*(\??\.[A-Za-z_]|[([<]|::|->)|^(u?int|bytes|base|sha|utf|float)\d/i.test(
      bare,
    )
  return bare.length >= 6 && /\d|\w[!@#$%^*+]/.test(bare) && !isCode
}

function isRandomLooking(word: string): boolean {
  const inWords = (word.match(/[A-Z]?[a-z]{3,}/g) ?? []).join('').length
  const hasDigits = (word.match(/\d/g)?.length ?? 0) >= 3
  return /[a-z]/.test(word) && /[A-Z]/.test(word) && hasDigits && inWords < 0.6 * word.length
}

const LOGIN_PROGRAMS = /\b(curl|docker|podman|nerdctl|rsync|diff|git)(?=\s)/g

/**
 * Whether the value of `-u` is `name:password`, and not a container's `user:group` or a `host:path`.
 * @param before the command up to the flag
 */
export function isLogin(value: string, before: string): boolean {
  const [, name, password] = /^([^:/]+):(?!\/\/)(.*)$/s.exec(value) ?? []
  if (password === undefined || isPlaceholder(password) || (!password && isPlaceholder(value)))
    return false
  const program = before.match(LOGIN_PROGRAMS)?.at(-1)
  if (program) return program === 'curl'
  return password !== '' && password !== name && !/^\d+:\d+$/.test(value)
}

/** The spans of the pattern's last group, or else of the whole match, that pass the test. */
function spansOf(
  text: string,
  pattern: RegExp,
  isSecret: (match: RegExpExecArray) => boolean = () => true,
): Span[] {
  return [...text.matchAll(pattern)]
    .filter(isSecret)
    .map((match) => match.indices?.at(-1) ?? [match.index, match.index + match[0].length])
}

/** `https://TOKEN@host` has no password, and its name is the secret. `ssh://git@host` has none. */
function credentialsIn(scheme: string, rest: string): Span | null {
  const authority = rest.split(/[/?#]/, 1)[0] ?? ''
  const colon = authority.indexOf(':')
  let end = authority.lastIndexOf('@')
  if (end < 0) {
    // A password may have a slash in it, but `host:8080/@name` has a port and a path.
    const hasPort = /^\[|:(\d*|[$<{].*)$/.test(authority)
    const isDatabase = /(postgres|postgresql|mysql|redis|amqp)$/.test(scheme) && !rest.includes('=')
    end = colon < 0 || (hasPort && !isDatabase) ? -1 : rest.indexOf('@')
  }
  if (end < 0) return null
  const hasPassword = colon >= 0 && colon < end
  const name = rest.slice(0, hasPassword ? colon : end)
  const password = hasPassword ? rest.slice(colon + 1, end) : ''
  const isName = /^([a-z][a-z._-]{0,11})?$/.test(name) && !hasSecretName(name)
  const mayBeToken = /(https?|wss?|rediss?)$/.test(scheme) && !isName && !isPlaceholder(name)
  if (mayBeToken && /^(x-oauth-basic|x)?$/.test(password)) return [0, end]
  return password && !isPlaceholder(password) ? [colon + 1, end] : null
}

function inAddresses(text: string): Span[] {
  return [...text.matchAll(URL_START)].flatMap(({ index, 1: rest = '' }): Span[] => {
    const scheme = text.slice(Math.max(0, index - 10), index).toLowerCase()
    const span = rest.includes('@') ? credentialsIn(scheme, rest) : null
    return span ? [[index + 3 + span[0], index + 3 + span[1]]] : []
  })
}

interface Assignment {
  name: string
  value: string
  isQuoted: boolean
  /** Written as a variable, a flag, or a part of an address or a connection string is. */
  isSetting: boolean
}

function isSecretInProse({ name, value, isQuoted, isSetting }: Assignment): boolean {
  if (isSetting) return true
  if (!hasPlainlySecretName(name))
    return value.length >= 16 && /^[\w+/=-]+$/.test(value) && (value.match(/\d/g)?.length ?? 0) >= 4
  if (!isQuoted) return looksMadeUp(value)
  // A lexer has tokens, and a form has labels.
  const isLabel = /^token$/i.test(name) ? !looksMadeUp(value) : /\s|^password$/i.test(value)
  return !isLabel
}

function valueAt(text: string, start: number, pattern: RegExp): string {
  pattern.lastIndex = start
  return pattern.exec(text)?.[0] ?? ''
}

/** `name=value` or `"name": "value"`. */
function inAssignments(text: string, kind: Kind): Span[] {
  const spans: Span[] = []
  for (const { index, 0: whole, 1: name = '', 2: sign, 3: quote } of text.matchAll(NAME)) {
    const start = index + whole.length
    const isInAddress = /[?&]/.test(text[index - 1] ?? '')
    const isSignature = isInAddress && /^(sig|.*signature)$/i.test(name)
    if (start < (spans.at(-1)?.[1] ?? 0) || !(isSignature || hasSecretName(name))) continue
    const pattern = quote ? QUOTED_VALUE : BARE_VALUE
    const value = valueAt(text.slice(start, start + JUDGED_LENGTH), 0, pattern)
    if (isPlaceholder(value) || !isSecretByName(isSignature ? 'secret' : name, value)) continue
    const isInConnection = text[index - 1] === ';' || (/^(Pwd|Password)$/.test(name) && !quote)
    const isVariable = /^[A-Z][A-Z\d_]*$/.test(name) && !/^[\w.]+[([]/.test(value)
    const isFlag = name.startsWith('--') && hasPlainlySecretName(name)
    const isSetting = sign === '=' && (isInAddress || isInConnection || isVariable || isFlag)
    if (kind === 'setting' || isSecretInProse({ name, value, isQuoted: quote !== '', isSetting }))
      spans.push([start, start + valueAt(text, start, pattern).length])
  }
  return spans
}

/** `"--api-key", "X"` in a list of arguments, and `--api-key X` in a command. */
function afterFlags(text: string, kind: Kind): Span[] {
  return spansOf(text, FLAG_AND_VALUE, ({ 1: flag = '', 2: gap = '', 3: value = '' }) => {
    if (isPlaceholder(value) || !isSecretByName(flag, value)) return false
    const isListed = gap.includes(',')
    if (isListed && kind === 'setting') return true
    return hasPlainlySecretName(flag) && (isListed || looksMadeUp(value))
  })
}

/** In no order, and they may overlap. */
export function secretSpansIn(text: string, kind: Kind): Span[] {
  const lineBefore = (index: number): string =>
    text.slice(Math.max(0, index - JUDGED_LENGTH), index).replace(/^.*[^\\]\n/s, '')
  return [
    ...KNOWN_SHAPES.flatMap((shape) => spansOf(text, shape)),
    ...spansOf(
      text,
      COMMON_PREFIX,
      ({ 1: rest = '' }) => !/^([a-z]+\d?[_-])+[a-z]+\d?$/.test(rest),
    ),
    ...spansOf(
      text,
      HEADER_VALUE,
      ({ 1: value = '' }) => kind === 'setting' || !/^([A-Za-z][a-z]+|[A-Z_]+)\.?$/.test(value),
    ),
    ...spansOf(text, /[\w+=]{32,}/g, ([word]) => isRandomLooking(word)),
    ...spansOf(text, LOGIN_FLAG, ({ index, 1: value = '' }) => isLogin(value, lineBefore(index))),
    ...spansOf(text, PASSWORD_FLAG, ({ 1: value = '' }) => !isPlaceholder(value)),
    ...inAddresses(text),
    ...inAssignments(text, kind),
    ...afterFlags(text, kind),
  ]
}
