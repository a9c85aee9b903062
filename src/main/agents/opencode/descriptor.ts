import type { AgentDescriptor } from '../descriptor'
import { ArgumentParser } from '../kit/arguments'
import { defineAgent } from '../kit/define-agent'
import { openCodeFamily, PROVIDER_KEYS } from '../kit/opencode-family/descriptor'
import { grammar } from './arguments'

export const opencode: AgentDescriptor = defineAgent({
  id: 'opencode',
  packages: ['opencode-ai'],
  testedVersion: '1.19.5',
  variables: {
    credentials: [...PROVIDER_KEYS, 'OPENCODE_AUTH_CONTENT'],
    store: ['XDG_DATA_HOME', 'OPENCODE_DB'],
    transient: /^OPENCODE(_PID)?$/,
  },
  ...openCodeFamily({
    name: 'OpenCode',
    folder: 'opencode',
    prefix: 'OPENCODE',
    parser: new ArgumentParser(grammar),
    leadElsewhere: ['--continue', '--fork'],
  }),
})
