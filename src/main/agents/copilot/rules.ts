import { type CommandRules, commandRules } from '../kit/command-rules'
import { UUID } from '../kit/session-ids'
import type { StoreVariables } from '../kit/store-location'
import { parser } from './arguments'
import { storeOf } from './store'

const BYPASS = [
  '--allow-all',
  '--allow-all-paths',
  '--allow-all-tools',
  '--allow-all-urls',
  '--yolo',
]

export const rules: CommandRules = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  joinsId: true,
  leadElsewhere: ['--continue', '--session-id'],
  isBypass: ({ name }) => BYPASS.includes(name),
  storeVariables: (store, place): StoreVariables => ({
    env: store === storeOf(place) ? {} : { COPILOT_HOME: store },
  }),
})
