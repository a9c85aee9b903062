import type { Environment } from '../descriptor'
import { commandRules } from '../kit/command-rules'
import { UUID } from '../kit/session-ids'
import { parser } from './arguments'
import { storeOf } from './store'

const BYPASS = [
  '--allow-all',
  '--allow-all-paths',
  '--allow-all-tools',
  '--allow-all-urls',
  '--yolo',
]

export const rules: ReturnType<typeof commandRules> = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  joinsId: true,
  leadElsewhere: ['--continue', '--session-id'],
  isBypass: ({ name }) => BYPASS.includes(name),
  storeVariables: (store, place): { env: Environment } => ({
    env: store === storeOf(place) ? {} : { COPILOT_HOME: store },
  }),
})
