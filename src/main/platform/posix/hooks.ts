import { resolve } from 'node:path'
import type { HookCommands } from '../contract/programs'
import { quoteForSh } from './quote'

export const IN_ANY_SH = 'test -z "$REPRISE_FORWARD" || sh "$REPRISE_FORWARD/forward.sh" $PPID'

export const posixHooks: HookCommands = {
  forward: (folder) => `sh ${quoteForSh(resolve(folder, 'forward.sh'))} $PPID`,
  forwarderArgv: (folder, agentPid) => ['sh', resolve(folder, 'forward.sh'), String(agentPid)],
  standingForward: () => IN_ANY_SH,
  hookFields: (command) => ({ command }),
  variables: (folder) => ({ REPRISE_FORWARD: folder }),
}
