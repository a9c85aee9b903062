import type { Environment, ProgramRules } from '../contract/programs'
import { readBatchFile, windowsStart } from './batch-files'
import { windowsLines } from './command-lines'
import { windowsShells } from './shells'

/** Other endings in `PATHEXT`, such as `.js`, open with whatever program the user has chosen. */
const STARTABLE = /\.(com|exe|bat|cmd)$/i

/** A file with no ending, such as npm's shim for `sh`, is not a program here. */
function endings(word: string, env: Environment): string[] {
  if (STARTABLE.test(word)) return ['']
  const listed = (env.PATHEXT ?? '.com;.exe;.bat;.cmd').toLowerCase().split(';')
  return listed.filter((ending) => STARTABLE.test(ending))
}

export const windowsPrograms: ProgramRules = {
  endings,
  startOf: (wanted, find) => windowsStart(wanted, { find, read: readBatchFile }),
  lines: windowsLines,
  shells: windowsShells,
  variableName: (name) => name.toUpperCase(),
  defaultShell: (_env, find) => find('pwsh') ?? 'powershell.exe',
  shellLine: (line) => ['powershell', '-NoProfile', '-Command', line],
  // Paths come in an agent's variables, since cmd reads a batch file in the console's code page.
  commandScript: () => [
    'reprise.cmd',
    '@setlocal DisableDelayedExpansion\r\n@set ELECTRON_RUN_AS_NODE=1\r\n' +
      '@"%REPRISE_RUNTIME%" "%REPRISE_BUNDLE%\\reprise.cjs" %*\r\n',
  ],
  readLoginEnvironment: async (_shell, env) => env,
}
