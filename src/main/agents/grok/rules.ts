import { type CommandRules, commandRules } from '../kit/command-rules'
import { UUID } from '../kit/session-ids'
import type { StoreVariables } from '../kit/store-location'
import { parser } from './arguments'
import { storeOf } from './folders'

export const rules: CommandRules = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  forkFlag: '--fork-session',
  leadElsewhere: ['--continue', '--fork-session', '--worktree'],
  isBypass: ({ name, values }) =>
    name === '--always-approve' ||
    (name === '--permission-mode' && values[0] === 'bypassPermissions'),
  storeVariables: (store, place): StoreVariables => ({
    env: store === storeOf(place) ? {} : { GROK_HOME: store },
  }),
})
