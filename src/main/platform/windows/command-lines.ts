// Command lines as people write them on Windows, where a backslash is no escape.
import { homedir } from 'node:os'
import type { CommandInFolder, LineSyntax } from '../contract/programs'
import { shLineInFolder } from '../posix/quote'
import { programName } from '../program-names'
import { quoteForCmd, quoteForPowerShell } from './quote'

/** A word in single quotes, or a run of plain and double-quoted parts. `O'Neil` is plain. */
const WORD = /\s*(?:'((?:[^']|'')*)'|((?!')(?:"(?:[^"]|"")*"|[^\s"|;&<>])+))(?=\s|$)/y
const VARIABLE = /\$[\w{(]|%\w+%/

function split(whole: string): string[] | null {
  // PowerShell needs the `&` before a quoted program.
  const line = whole.trim().replace(/^&\s+/, '')
  const matches = [...line.matchAll(new RegExp(WORD, 'gy'))]
  const isWhole = matches.map(([text]) => text).join('') === line
  if (!isWhole || matches.some(([, , mixed = '']) => VARIABLE.test(mixed))) return null
  return matches.map(
    ([, literal, mixed = '']) =>
      literal?.replace(/(['‘’‚‛])\1/g, '$1') ??
      mixed
        .replace(/^~(?=[\\/]|$)/, () => homedir())
        .replace(/"((?:[^"]|"")*)"/g, (_all, inner: string) => inner.replaceAll('""', '"')),
  )
}

function join(words: string[]): string {
  const line = words.map(quoteForPowerShell).join(' ')
  return line.startsWith("'") ? `& ${line}` : line
}

/** At cmd's prompt, a `%` is safe only outside quotes, with a caret after it. */
function typedInCmd(word: string): string {
  return word.includes('%')
    ? quoteForCmd(word)
        .replace(/[&|<>^()"]/g, '^$&')
        .replace(/%(?!\^)/g, '%^')
    : quoteForCmd(word)
}

function inFolder(command: CommandInFolder, shell: string | null): string {
  const { cwd, variables, argv } = command
  const name = programName(shell ?? 'powershell')
  if (name === 'cmd') {
    const settings = variables.map(([key, value]) => `set "${key}=${value}"`)
    return [`cd /d "${cwd}"`, ...settings, argv.map(typedInCmd).join(' ')].join(' && ')
  }
  if (name !== 'powershell' && name !== 'pwsh') return shLineInFolder(command)
  const literal = (text: string): string => quoteForPowerShell(text).replace(/^[^'].*$/s, "'$&'")
  const settings = variables.map(([key, value]) => `\${env:${key}} = ${literal(value)}`)
  // Windows PowerShell has no `&&`.
  return `cd -LiteralPath ${literal(cwd)}; if ($?) { ${[...settings, join(argv)].join('; ')} }`
}

export const windowsLines: LineSyntax = { split, join, inFolder }
