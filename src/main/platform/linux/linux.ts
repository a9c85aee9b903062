import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Platform } from '../contract/platform'
import { holdByProgram } from '../posix/hold-by-program'
import { posixPlatform } from '../posix/posix'
import { linuxProcesses } from './processes'
import { SystemdService } from './systemd'

export const linux: Platform = {
  ...posixPlatform(
    linuxProcesses,
    (env) => ({
      state: join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'reprise'),
      config: join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'reprise'),
    }),
    (plan) => new SystemdService(plan),
  ),
  // An `idle` lock would keep the screen on in some desktops.
  stayAwake: holdByProgram('systemd-inhibit', [
    '--what=sleep',
    '--who=Reprise',
    '--why=An agent is working',
  ]),
}
