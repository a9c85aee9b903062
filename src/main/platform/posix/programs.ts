import { userInfo } from 'node:os'
import type { ProgramRules } from '../contract/programs'
import { isExecutable } from '../executable'
import { shLines } from './command-lines'
import { readLoginEnvironment } from './login-shell'
import { quoteForSh } from './quote'
import { posixShells } from './shells'

function accountShell(): string | null {
  try {
    return userInfo().shell
  } catch {
    // A container's user may have no account entry.
    return null
  }
}

export const posixPrograms: ProgramRules = {
  endings: () => [''],
  startOf: (wanted) => wanted,
  lines: shLines,
  shells: posixShells,
  variableName: (name) => name,
  defaultShell: (env) =>
    [env.SHELL, accountShell(), '/bin/bash'].find((shell) => shell && isExecutable(shell)) ??
    '/bin/sh',
  shellLine: (line) => ['sh', '-c', line],
  commandScript: (bundle) => [
    'reprise',
    `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${[process.execPath, bundle].map(quoteForSh).join(' ')} "$@"\n`,
  ],
  readLoginEnvironment,
}
