import type { AgentDescriptor } from '../descriptor'
import { ArgumentParser } from '../kit/arguments'
import { defineAgent } from '../kit/define-agent'
import { openCodeFamily, PROVIDER_KEYS } from '../kit/opencode-family/descriptor'
import { grammar } from './arguments'

export const kilo: AgentDescriptor = defineAgent({
  id: 'kilo',
  packages: ['@kilocode/cli'],
  aliases: ['kilocode'],
  hasNamesakes: true,
  testedVersion: '7.7.7',
  variables: {
    credentials: [...PROVIDER_KEYS, 'KILO_API_KEY', 'KILO_AUTH_CONTENT', 'KILO_ORG_ID'],
    store: ['XDG_DATA_HOME', 'KILO_DB'],
    transient: /^KILO_(PID|PROCESS_ROLE|RUN_ID|LOG_INITIALIZED_RUN_ID)$/,
  },
  ...openCodeFamily({
    name: 'Kilo',
    folder: 'kilo',
    prefix: 'KILO',
    parser: new ArgumentParser(grammar),
    leadElsewhere: ['--continue', '--fork', '--cloud-fork'],
  }),
})
