import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Platform } from '../contract/platform'
import { holdByProgram } from '../posix/hold-by-program'
import { posixPlatform } from '../posix/posix'
import { keychainWarnings } from './keychain'
import { LaunchdService } from './launchd'
import { missingLocale } from './locale'
import { macProcesses } from './processes'
import { systemCalls } from './system-calls'
import { runTool } from './tools'

function defaultFolders(): { state: string; config: string } {
  const folder = join(homedir(), 'Library', 'Application Support', 'Reprise')
  return { state: folder, config: folder }
}

export const mac: Platform = {
  ...posixPlatform(
    macProcesses(runTool, systemCalls),
    defaultFolders,
    (plan) => new LaunchdService(plan),
  ),
  stayAwake: holdByProgram('/usr/bin/caffeinate', ['-i']),
  missingVariables: missingLocale,
  sessionWarnings: keychainWarnings,
}
