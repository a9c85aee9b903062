// Tells programs by their names, and shells that wait for the user from those that run a script.
import { win32 } from 'node:path'

export const SHELL_NAMES = [
  ...['bash', 'zsh', 'fish', 'sh', 'dash', 'ksh', 'nu', 'tcsh'],
  ...['pwsh', 'powershell', 'cmd'],
]

const VALUED_SHELL_FLAGS = ['--rcfile', '--init-file', '--init-command', '-C', '-o', '-O']
const VALUED_POWERSHELL_FLAG = /^-(ex\w*|ep|wo\w*|wd)$/i
const POWERSHELL_SCRIPT_FLAG = /^-(c|com\w*|f|fi\w*|e|ec|en\w*|noni\w*)$/i

/** `/usr/bin/zsh`, `-zsh` (a login shell) and `ZSH.EXE` are all `zsh`. */
export function programName(word: string): string {
  const name = win32.basename(word).replace(/^-/, '')
  // Only Windows has these endings, and it ignores case.
  return /^(.*)\.(exe|cmd|bat)$/is.exec(name)?.[1]?.toLowerCase() ?? name
}

function isInteractivePowerShell(args: string[]): boolean {
  const isScript = (word: string, at: number): boolean =>
    word.startsWith('-')
      ? POWERSHELL_SCRIPT_FLAG.test(word)
      : !VALUED_POWERSHELL_FLAG.test(args[at - 1] ?? '')
  const scriptAt = args.findIndex(isScript)
  return scriptAt < 0 || args.slice(0, scriptAt).some((word) => /^-noe\w*$/i.test(word))
}

export function isInteractiveShell([program = '', ...args]: string[]): boolean {
  const name = programName(program)
  if (name === 'pwsh' || name === 'powershell') return isInteractivePowerShell(args)
  if (name === 'cmd') return !/^\/c/i.test(args.find((word) => /^\/[ck]/i.test(word)) ?? '')
  return (
    SHELL_NAMES.includes(name) &&
    args.every((word, index) =>
      word.startsWith('-')
        ? !/^-[a-z]*c/.test(word)
        : VALUED_SHELL_FLAGS.includes(args[index - 1] ?? ''),
    )
  )
}
