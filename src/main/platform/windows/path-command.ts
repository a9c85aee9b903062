// The `reprise` command as a batch file.
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Launch, PathCommand } from '../contract/startup'

const HEADER = '@echo off\r\nrem Written by Reprise, which may replace or remove it.\r\n'

/** Within quotes, and with delayed expansion off, only `%` is special. No path has a quote. */
function assignment(name: string, value: string): string {
  if (/["\r\n]/.test(value)) throw new Error(`a batch file cannot hold ${JSON.stringify(value)}`)
  return `set "${name}=${value.replaceAll('%', '%%')}"`
}

/** cmd reads each line in the console's code page, which is put back before anything runs. */
function readAsUtf8(lines: string[]): string[] {
  if (lines.every((line) => /^[ -~]*$/.test(line))) return lines
  // chcp would swallow the command's input.
  return [
    `for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "REPRISE_CODE_PAGE=%%p"`,
    // Going on would mean a misspelt state folder.
    'chcp 65001 <nul >nul || (echo reprise: cmd cannot read this script as UTF-8. 1>&2 & exit /b 1)',
    ...lines,
    'chcp %REPRISE_CODE_PAGE% <nul >nul',
  ]
}

/** Passes its own arguments on, and exits with the program's status. */
export function batchScript({ argv, env }: Launch): string {
  const words = argv.map((word, index): [string, string] => [`REPRISE_WORD_${index}`, word])
  const lines = [
    'setlocal DisableDelayedExpansion',
    ...readAsUtf8([...Object.entries(env), ...words].map((pair) => assignment(...pair))),
    `${words.map(([name]) => `"%${name}%"`).join(' ')} %*`,
  ]
  return `${HEADER}${lines.join('\r\n')}\r\n`
}

export const windowsPathCommand: PathCommand = {
  // Windows puts this folder on each user's PATH, so PATH itself need not be edited.
  file: () =>
    join(
      process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'),
      'Microsoft',
      'WindowsApps',
      'reprise.cmd',
    ),
  header: HEADER,
  script: batchScript,
  pathAdvice: 'Add the folder under "Edit environment variables for your account".',
}
