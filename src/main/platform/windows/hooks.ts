import { resolve } from 'node:path'
import type { HookCommands } from '../contract/programs'

export const windowsHooks: HookCommands = {
  forward: (folder) => `"${resolve(folder, 'forward.cmd')}"`,
  forwarderArgv: (folder) => ['cmd', '/c', resolve(folder, 'forward.cmd')],
  standingForward: 'if defined REPRISE_FORWARD "%REPRISE_FORWARD%\\forward.cmd"',
}
