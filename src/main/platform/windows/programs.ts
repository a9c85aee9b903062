import type { ProgramRules } from '../contract/programs'

export const windowsPrograms: ProgramRules = {
  endings: (env) => [...(env.PATHEXT ?? '.EXE;.CMD').split(';'), ''],
  variableName: (name) => name.toUpperCase(),
  defaultShell: (_env, find) => find('pwsh') ?? 'powershell.exe',
  shellLine: (line) => ['powershell', '-NoProfile', '-Command', line],
  commandScript: (bundle) => [
    'reprise.cmd',
    `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"${process.execPath}" "${bundle}" %*\r\n`,
  ],
  readLoginEnvironment: async (_shell, env) => env,
}
