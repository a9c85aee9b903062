import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Platform } from '../contract/platform'
import { posixPlatform } from '../posix/posix'
import { LaunchdService } from './launchd'
import { macProcesses } from './processes'

export const mac: Platform = posixPlatform(
  macProcesses,
  () => {
    const folder = join(homedir(), 'Library', 'Application Support', 'Reprise')
    return { state: folder, config: folder }
  },
  (plan) => new LaunchdService(plan),
)
