import type { ProgramRules } from '../contract/programs'

export const windowsPrograms: ProgramRules = {
  endings: (env) => [...(env.PATHEXT ?? '.EXE;.CMD').split(';'), ''],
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
