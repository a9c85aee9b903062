import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Platform } from '../contract/platform'
import { posixPlatform } from '../posix/posix'
import { linuxProcesses } from './processes'
import { SystemdService } from './systemd'

export const linux: Platform = posixPlatform(
  linuxProcesses,
  (env) => ({
    state: join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'reprise'),
    config: join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'reprise'),
  }),
  (plan) => new SystemdService(plan),
)
